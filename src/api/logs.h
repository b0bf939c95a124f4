/* What fetching and following the platform's logs share. */
#ifndef UN_API_LOGS_H
#define UN_API_LOGS_H

#include <un/logs.h>

#include "api/resource.h"

/* The members of a line that is an object. The record is the un_log_lines. */
extern const un_field un_log_line_fields[];

un_err un_begin_logs(un_client *client, const un_endpoint *endpoint, const un_log_query *query,
                     un_log_lines *lines);

/* Append the query's parts that are set. A `since_s` other than 0 stands in for its own. */
void un_put_log_query(un_writer *head, const un_log_query *query, uint32_t lines, uint32_t since_s);

/* Give the caller a piece of the current line, and then its end. */
un_cause un_log_text(un_client *client, const char *text, size_t size);
un_cause un_log_done(un_client *client);

#endif
