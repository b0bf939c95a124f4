#include "cli/rotation.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/accounts.h"
#include "cli/arguments.h"
#include "cli/client.h"
#include "cli/console.h"
#include "cli/credentials.h"
#include "cli/draft.h"
#include "cli/failure.h"
#include "cli/home.h"
#include "cli/json_out.h"
#include "cli/message.h"
#include "cli/one_time_code.h"

typedef enum {
    ABSENT,
    STORED,
    FAILED
} storing;

static char text[CLI_ACCOUNTS_SIZE_MAX + 1];

/* The next place where `secret` stands whole. */
static const char *find_secret(const char *from, const char *secret)
{
    for (const char *at = strstr(from, secret); at; at = strstr(at + 1, secret)) {
        char next = at[strlen(secret)];

        if (!isalnum((unsigned char)next) && next != '-') {
            return at;
        }
    }
    return NULL;
}

static storing read_accounts(const char *path, const char *secret, struct stat *status)
{
    int fd = open(path, O_RDONLY);

    if (fd < 0) {
        return ABSENT;
    }

    /* Not cli_read_all, which gives up after a signal. */
    ptrdiff_t size = fstat(fd, status) == 0 ? read(fd, text, CLI_ACCOUNTS_SIZE_MAX) : -1;

    close(fd);
    if (size < 0 || size != status->st_size || memchr(text, '\0', (size_t)size)) {
        return ABSENT;
    }
    text[size] = '\0';
    return find_secret(text, secret) ? STORED : ABSENT;
}

/* Replace the file by one with the new secret and every other byte as it was. With the old secret
 * for the new, this proves that it can be done. */
static storing store(const char *path, const char *old_secret, const char *new_secret)
{
    cli_draft draft;
    struct stat status;

    if (!path || read_accounts(path, old_secret, &status) == ABSENT) {
        return ABSENT;
    }
    if (!cli_draft_open_for(&draft, path, 0600)) {
        return FAILED;
    }
    /* Another rotation may be storing another row. */
    flock(draft.directory, LOCK_EX);
    if (read_accounts(path, old_secret, &status) == ABSENT) {
        cli_draft_discard(&draft);
        return ABSENT;
    }

    const char *rest = text;

    for (const char *at = find_secret(rest, old_secret); at; at = find_secret(rest, old_secret)) {
        cli_draft_write(&draft, rest, (size_t)(at - rest));
        cli_draft_write(&draft, new_secret, strlen(new_secret));
        rest = at + strlen(old_secret);
    }
    cli_draft_write(&draft, rest, strlen(rest));
    /* Under sudo, the file stays its owner's. */
    if (geteuid() == 0 && fchown(draft.fd, status.st_uid, status.st_gid) != 0 && errno != EPERM) {
        draft.failure = errno;
    }
    return cli_draft_commit(&draft) ? STORED : FAILED;
}

static void show_secret(const char *secret, const char *stored_in)
{
    if (cli_has(OPT_JSON)) {
        cli_json_open('{');
        cli_json_text_member("secret", secret);
        cli_json_text_member("stored_in", stored_in);
        cli_json_close('}');
    } else {
        cli_print_line("Secret rotated%s%s", stored_in ? "; stored in " : "",
                       stored_in ? stored_in : "");
        if (secret) {
            cli_print_line("New secret: %s", secret);
        }
    }
    cli_flush();
    if (secret && cli_output_failure()) {
        cli_put(CLI_STDERR, "New secret: ");
        cli_put_safe_text(CLI_STDERR, secret);
        cli_put(CLI_STDERR, "\n");
    }
}

static int store_everywhere(const char *const paths[2], const cli_credentials *old,
                            const char *secret)
{
    const char *stored_in = NULL;
    int status = CLI_OK;

    for (size_t i = 0; i < 2; i++) {
        storing result = store(paths[i], old->secret_key, secret);

        if (result == FAILED) {
            cli_error("the secret was rotated, but %s could not be updated: %s", paths[i],
                      strerror(errno));
            status = CLI_FAILED;
        }
        stored_in = result == STORED && !stored_in ? paths[i] : stored_in;
    }
    if (old->from_accounts && !stored_in && status == CLI_OK) {
        cli_error("the secret was rotated, but %s no longer holds the old one", old->origin);
        status = CLI_FAILED;
    }
    show_secret(status != CLI_OK || !old->from_accounts ? secret : NULL, stored_in);
    return status;
}

int cli_rotate_key(const cli_action *action)
{
    un_client *client = cli_client();
    const cli_credentials *old = cli_find_credentials(true);
    char home_path[PATH_MAX];
    const char *const paths[] = { cli_home_path("accounts.csv") ? home_path : NULL,
                                  "./accounts.csv" };
    un_name secret;

    (void)action;
    if (paths[0]) {
        snprintf(home_path, sizeof home_path, "%s", cli_home_path("accounts.csv"));
    }
    if (old->from_accounts && store(old->origin, old->secret_key, old->secret_key) != STORED) {
        cli_die(CLI_FAILED, "nothing was rotated, because %s cannot be replaced: %s", old->origin,
                strerror(errno));
    }
    cli_expect_challenge("rotate", NULL);

    un_err outcome = cli_await(un_key_rotate(client, &secret));

    /* Scripts for the vendor's client take this first step as a success. */
    if (cli_settle_challenge(outcome) && !cli_has(OPT_OTP) && !cli_is_interactive()) {
        if (cli_has(OPT_JSON)) {
            show_secret(NULL, NULL);
        }
        return CLI_OK;
    }
    return outcome == UN_OK ? store_everywhere(paths, old, secret.text)
                            : cli_report_failure(client, NULL);
}
