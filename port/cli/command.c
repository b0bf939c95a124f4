#include "cli/command.h"

#include <stdio.h>
#include <string.h>

#define OPTION_ROW(id, name, letter, value, help) [id] = { name, value, help, letter },
const cli_option cli_options[OPT_COUNT] = { CLI_OPTIONS(OPTION_ROW) };

extern const cli_command cli_run_command, cli_session_command, cli_service_command,
    cli_snapshot_command, cli_image_command, cli_jobs_command, cli_languages_command,
    cli_key_command, cli_paas_command, cli_batch_command, cli_sandbox_command, cli_doctor_command;

const cli_command *const cli_commands[] = {
    &cli_run_command,
    &cli_batch_command,
    &cli_sandbox_command,
    &cli_session_command,
    &cli_service_command,
    &cli_snapshot_command,
    &cli_image_command,
    &cli_jobs_command,
    &cli_languages_command,
    &cli_key_command,
    &cli_paas_command,
    &cli_doctor_command,
    NULL,
};

bool cli_action_takes(const cli_action *action, cli_option_id option)
{
    return option <= CLI_LAST_COMMON_OPTION ||
           (action->options && strchr((const char *)action->options, (int)option));
}

bool cli_command_takes(const cli_command *command, cli_option_id option)
{
    const cli_action *action = command->actions;

    while (action->run && !cli_action_takes(action, option)) {
        action++;
    }
    return action->run;
}

const char *cli_action_flag(const cli_action *action)
{
    return action->selector[0] == '-' ? action->selector + 2 : NULL;
}

const char *cli_usage_name(const cli_command *command, const cli_action *action)
{
    static char name[64];
    const char *selector = action ? action->selector : "";

    snprintf(name, sizeof name, "un%s%s%s%s", *command->name ? " " : "", command->name,
             *selector ? " " : "", selector);
    return name;
}
