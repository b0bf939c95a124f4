#include "cli/one_time_code.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "cli/arguments.h"
#include "cli/client.h"
#include "cli/home.h"
#include "cli/message.h"

static un_challenge challenge;
static char note_name[48];

static bool ask(un_challenge *self)
{
    if (cli_has(OPT_OTP)) {
        const char *colon = strrchr(cli_value(OPT_OTP), ':');

        snprintf(self->code, sizeof self->code, "%s", colon ? colon + 1 : cli_value(OPT_OTP));
    } else if (cli_is_interactive() && !cli_signal()) {
        cli_prompt("A one-time code was sent by e-mail. Enter it: ", self->code, sizeof self->code);
    }
    return self->code[0];
}

/* Rotation's name, from the public key alone, is the one that the vendor's clients use. */
static void name_note(const char *public_key, const char *purpose, const char *id)
{
    br_sha256_context hash;
    uint8_t digest[br_sha256_SIZE];
    unsigned long long start = 0;

    br_sha256_init(&hash);
    br_sha256_update(&hash, public_key, strlen(public_key));
    if (id) {
        br_sha256_update(&hash, purpose, strlen(purpose));
        br_sha256_update(&hash, id, strlen(id));
    }
    br_sha256_out(&hash, digest);
    for (size_t i = 0; i < sizeof start; i++) {
        start = start << 8 | digest[i];
    }
    snprintf(note_name, sizeof note_name, "%s-%016llx.challenge", id ? "sudo" : purpose, start);
}

void cli_expect_challenge(const char *purpose, const char *id)
{
    un_client *client = cli_client();
    const char *given = cli_value(OPT_OTP);

    challenge = (un_challenge){ .ask = ask };
    client->challenge = &challenge;
    name_note(client->config.public_key, purpose, id);
    if (!given) {
        return;
    }
    if (!ask(&challenge) || strpbrk(given, " \t\r\n")) {
        cli_die(CLI_USAGE, "--otp needs the code from the e-mail, as one word");
    }

    const char *colon = strrchr(given, ':');

    if (colon) {
        snprintf(challenge.id, sizeof challenge.id, "%.*s", (int)(colon - given), given);
    } else {
        cli_read_note(note_name, challenge.id, sizeof challenge.id);
    }
}

bool cli_settle_challenge(un_err outcome)
{
    const char *id = cli_client()->error.challenge_id;

    if (outcome == UN_OK && challenge.id[0] && cli_home_path(note_name)) {
        unlink(cli_home_path(note_name));
    } else if (challenge.id[0]) {
        cli_write_note(note_name, challenge.id); /* the right code may still answer it */
    }
    if (outcome != UN_ERR_CHALLENGE || !*id) {
        return false;
    }

    bool saved = cli_write_note(note_name, id);

    cli_warn("A one-time code was sent by e-mail. Run the command again with --otp %s%sCODE.",
             saved ? "" : id, saved ? "" : ":");
    return true;
}
