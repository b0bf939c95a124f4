/* The files of make_certificates.py. Each result lasts until the next call of its function. */
#ifndef UN_TESTS_CERTIFICATES_H
#define UN_TESTS_CERTIFICATES_H

#include <un/anchors.h>

const char *certificate_path(const char *name, const char *suffix);
const char *certificate_text(const char *name, const char *suffix);

/* When they were made. Leaves are valid from 2 days before until 62 days after. */
uint32_t certificate_time(void);

/* The anchors in NAME.pem. These last for good. */
un_anchors certificate_anchors(const char *name);

#endif
