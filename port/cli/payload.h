/* What the options add to a request. Each exits on bad input, before anything is sent. */
#ifndef CLI_PAYLOAD_H
#define CLI_PAYLOAD_H

#include <un/service.h>

/* From -f and -F. */
const un_file *cli_files(size_t *count);

/* From each --env-file, then -e. A later value replaces an earlier one. */
const un_variable *cli_variables(size_t *count);

/* The same for a vault, from one of the two or, with `or_stdin`, from there. NULL if none is named.
 */
const un_variable *cli_vault_variables(bool or_stdin, size_t *count);

/* Those of cli_variables, and `extra` if it has a value, for a vault. NULL if there are none. */
const un_variable *cli_vault_variables_with(un_variable extra, size_t *count);

un_ports cli_ports(void);

un_network cli_network(void);
un_os cli_os(void);
uint32_t cli_vcpu(void);

/* A job with all that the options say, but without its code or its output. */
un_job cli_job(void);

#endif
