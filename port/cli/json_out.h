/* Writes JSON to stdout. Commas are put in by themselves, and each document ends its line. */
#ifndef CLI_JSON_OUT_H
#define CLI_JSON_OUT_H

#include <stdint.h>

#include "cli/spool.h"

void cli_json_open(char bracket);
void cli_json_close(char bracket);
void cli_json_key(const char *name);

/* Control characters are escaped, and bytes that are not UTF-8 become U+FFFD. */
void cli_json_string(const char *text);
void cli_json_number(int64_t number);
void cli_json_literal(const char *word);

/* A string in pieces that cut no character. False if a piece was not all UTF-8. */
void cli_json_begin_string(void);
bool cli_json_add_to_string(const char *text, size_t size);
void cli_json_end_string(void);

/* Null for an empty text, or a negative number. */
void cli_json_text_member(const char *name, const char *text);
void cli_json_number_member(const char *name, int64_t number);
void cli_json_bool_member(const char *name, bool value);

/* Part of a spool as a string. If it is not UTF-8, NAME_base64 follows with the exact bytes. */
void cli_json_bytes_member(const char *name, cli_spool *spool, size_t offset, size_t size);

#endif
