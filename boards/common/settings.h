/* What differs between devices, in a flash page of its own that boards/provision.sh makes. */
#ifndef SETTINGS_H
#define SETTINGS_H

#include <un/tls.h>

/* Tells a written page from an erased one. */
#define SETTINGS_MARK 0x756e0001U

typedef struct {
    uint32_t mark;
    const char *public_key;
    const char *secret_key;
    const char *host;
    uint16_t port;
    const char *time_server;
    un_anchors anchors; /* with none, the image's own are trusted */
} settings_page;

extern const settings_page settings;

#endif
