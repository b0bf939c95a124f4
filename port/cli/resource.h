/* Actions that several commands share. */
#ifndef CLI_RESOURCE_H
#define CLI_RESOURCE_H

#include <un/un.h>

#include "cli/command.h"
#include "cli/record.h"

extern const cli_field cli_service_fields[];

/* An action that makes one call with the id, and confirms it. */
typedef struct {
    un_err (*call)(un_client *client, const char *id);
    const char *done;
} cli_plain_action;

int cli_run_plain(const cli_action *action);
int cli_run_destructive(const cli_action *action); /* asks first */

/* The rest of such an action's row. A guarded one may need a one-time code. */
extern const uint8_t cli_guarded_options[];
#define CLI_PLAIN(call, done) (&(const cli_plain_action){ call, done })
#define CLI_DOES(call, done) cli_run_plain, CLI_PLAIN(call, done)
#define CLI_DOES_GUARDED(call, done) CLI_DOES(call, done), cli_guarded_options
#define CLI_DESTROYS(call, done) cli_run_destructive, CLI_PLAIN(call, done), cli_guarded_options

/* Wait for a call about operand 0, and confirm it with the words that are the action's data. */
int cli_await_done(un_err started, const cli_action *action);

/* Wait for a call that fills `record`, and show it. */
int cli_await_record(un_err started, const cli_field *fields, const void *record);

/* After printing a new id: if stdout has failed, say "KIND ID: ..." on stderr. */
void cli_keep_id(const char *kind, const char *id);

/* Say that something was made: `done`, then "KIND ID: ...", and keep the id. */
void cli_print_made(const char *done, const char *kind, const char *id);

/* Write the vault of a service that was just made, even after a signal; or exit, naming it. */
void cli_fill_new_vault(const char *id, const un_variable *variables, size_t count);

/* The command's first operand is a session or a service, as `kind` says. */
int cli_take_snapshot(un_kind kind);
#define CLI_SNAPSHOT_OPTIONS OPT_SNAPSHOT_NAME, OPT_HOT

/* Run operand 1 in the session or service of operand 0, and give its exit code. */
typedef un_err cli_execute_call(un_client *, const char *, const un_command *, un_result *);
int cli_execute_in(cli_execute_call *call, uint32_t default_timeout_s);

/* From --timeout. */
uint32_t cli_timeout_ms(uint32_t default_s);

#endif
