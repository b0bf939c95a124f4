#include <un/posix.h>

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "posix/resolve.h"

#define SEPARATORS ", \t\r\n"

static size_t without_final_dot(const char *name, size_t size)
{
    return size > 0 && name[size - 1] == '.' ? size - 1 : size;
}

static bool name_matches(const char *host, const char *entry, size_t entry_size)
{
    size_t host_size = without_final_dot(host, strlen(host));

    if (*entry == '.') {
        entry++;
        entry_size--;
    }
    entry_size = without_final_dot(entry, entry_size);
    if (entry_size == 0 || entry_size > host_size) {
        return false;
    }

    const char *tail = host + host_size - entry_size;

    return strncasecmp(tail, entry, entry_size) == 0 && (tail == host || tail[-1] == '.');
}

static bool address_matches(const un_address *host, const char *entry, size_t entry_size)
{
    char text[64] = "";
    un_address range;
    unsigned long bits = host->size * 8UL;

    if (entry_size >= sizeof text) {
        return false;
    }
    memcpy(text, entry, entry_size);

    char *slash = strchr(text, '/');

    if (slash) {
        char *end;

        *slash = '\0';
        bits = strtoul(slash + 1, &end, 10);
        if (end == slash + 1 || *end != '\0' || bits > host->size * 8UL) {
            return false;
        }
    }
    if (!un_address_parse(&range, text) || range.size != host->size) {
        return false;
    }
    for (unsigned bit = 0; bit < bits; bit++) {
        if ((range.bytes[bit / 8] ^ host->bytes[bit / 8]) & (0x80 >> bit % 8)) {
            return false;
        }
    }
    return true;
}

bool un_proxy_bypassed(const char *no_proxy, const char *host)
{
    un_address address;
    bool is_address = un_address_parse(&address, host);
    const char *entry = no_proxy ? no_proxy : "";

    if (strcmp(entry, "*") == 0) {
        return true;
    }
    while (*(entry += strspn(entry, SEPARATORS)) != '\0') {
        size_t size = strcspn(entry, SEPARATORS);

        if (is_address ? address_matches(&address, entry, size) : name_matches(host, entry, size)) {
            return true;
        }
        entry += size;
    }
    return false;
}
