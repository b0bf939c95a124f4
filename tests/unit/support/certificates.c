#include "support/certificates.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include <cmocka.h>

const char *certificate_path(const char *name, const char *suffix)
{
    static char path[512];
    const char *directory = getenv("CERTIFICATES");

    snprintf(path, sizeof path, "%s/%s%s", directory ? directory : "build/unit/certificates", name,
             suffix);
    return path;
}

const char *certificate_text(const char *name, const char *suffix)
{
    static char text[16384];
    FILE *file = fopen(certificate_path(name, suffix), "r");

    assert_non_null(file);
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    fclose(file);
    return text;
}

uint32_t certificate_time(void)
{
    struct stat status;

    assert_int_equal(stat(certificate_path("p256", ".pem"), &status), 0);
    return (uint32_t)status.st_mtime;
}

un_anchors certificate_anchors(const char *name)
{
    static char storage[UN_ANCHORS_SIZE(256)];
    static size_t used;
    const char *text = certificate_text(name, ".pem");
    un_anchor_loader loader;
    un_anchors anchors = { 0 };

    un_anchor_loader_init(&loader, storage + used, sizeof storage - used);
    un_anchor_loader_feed(&loader, text, strlen(text));
    assert_int_equal(un_anchor_loader_finish(&loader, &anchors), UN_ANCHORS_OK);
    used += loader.used;
    return anchors;
}
