/* The client that the examples share: un over TLS over lwIP, set up from the settings page. */
#ifndef DEVICE_H
#define DEVICE_H

#include <un/tls.h>
#include <un/un.h>

/* Join the network, wait a while for the time, and give the client. A device that has no settings,
 * entropy or Ethernet says so and stops. */
un_client *device_start(void);

/* Trust these anchors from now on. */
void device_trust(un_anchors anchors);

/* Print why the last call failed, and give a status for `main` to return: in words, or as the
 * numbers of un_error, which leaves over 2 KiB of text out of the image. */
int device_explain(void);
int device_report(void);

#endif
