#include "posix/resolve.h"

#include <arpa/inet.h>
#include <netdb.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

bool un_address_parse(un_address *address, const char *text)
{
    bool is_ipv6 = strchr(text, ':') != NULL;

    address->size = is_ipv6 ? 16 : 4;
    return inet_pton(is_ipv6 ? AF_INET6 : AF_INET, text, address->bytes) == 1;
}

/* getaddrinfo would link an allocator. */
static size_t ask_system(const char *name, int family, un_address *addresses, size_t room)
{
    struct hostent entry;
    struct hostent *found = NULL;
    char scratch[4096];
    size_t count = 0;
    int error;

    if (gethostbyname2_r(name, family, &entry, scratch, sizeof scratch, &found, &error) || !found) {
        return 0;
    }
    for (; count < room && found->h_addr_list[count]; count++) {
        addresses[count].size = (uint8_t)found->h_length;
        memcpy(addresses[count].bytes, found->h_addr_list[count], addresses[count].size);
    }
    return count;
}

size_t un_resolve(const char *host, int family, bool absolute, un_address *addresses, size_t room)
{
    char name[256];
    un_address literal;

    /* Without /etc/hosts, musl would ask a name server for it. */
    if (strcasecmp(host, "localhost") == 0 || strcasecmp(host, "localhost.") == 0) {
        host = family == AF_INET ? "127.0.0.1" : "::1";
    }
    if (un_address_parse(&literal, host)) {
        if (room == 0 || (literal.size == 4) != (family == AF_INET)) {
            return 0;
        }
        *addresses = literal;
        return 1;
    }
    if (snprintf(name, sizeof name, "%s%s", host, absolute ? "." : "") >= (int)sizeof name) {
        return 0;
    }
    return ask_system(name, family, addresses, room);
}
