/* Names to addresses. An RTOS whose sockets lack gethostbyname2_r replaces resolve.c alone. */
#ifndef UN_POSIX_RESOLVE_H
#define UN_POSIX_RESOLVE_H

#include <un/socket.h>

/* Store up to `room` addresses of one family (AF_INET or AF_INET6), and return how many. With
 * `absolute`, the system's search domains are not tried. It may block. */
size_t un_resolve(const char *host, int family, bool absolute, un_address *addresses, size_t room);

/* False if the text is not an IPv4 or IPv6 address. */
bool un_address_parse(un_address *address, const char *text);

#endif
