/* What the options add to a request. Each exits on bad input, before anything is sent. */
#ifndef CLI_PAYLOAD_H
#define CLI_PAYLOAD_H

#include <un/job.h>

/* From -f and -F. */
const un_file *cli_files(size_t *count);

/* From each --env-file, then -e. A later value replaces an earlier one. */
const un_variable *cli_variables(size_t *count);

un_network cli_network(void);
un_os cli_os(void);
uint32_t cli_vcpu(void);

/* A job with all that the options say, but without its code or its output. */
un_job cli_job(void);

#endif
