/* Every option that is not an action. Two may share a name or a letter if no command takes both. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

/* Id, name, letter, what its value is called (empty for none), and help. */
/* clang-format off */
#define CLI_OPTIONS(X) \
    /* Taken by every command. */ \
    X(OPT_PUBLIC_KEY, "public-key", 'p', "KEY", "The API's public key; needs --secret-key") \
    X(OPT_SECRET_KEY, "secret-key", 'k', "KEY", "The API's secret key") \
    X(OPT_ACCOUNT, "account", 0, "N", "Use row N of accounts.csv, counting from 0") \
    X(OPT_CACERT, "cacert", 0, "FILE", "Trust only the authorities in this PEM file") \
    X(OPT_JSON, "json", 0, "", "Print the result as JSON") \
    X(OPT_QUIET, "quiet", 'q', "", "Leave out the footer, progress and notes") \
    X(OPT_YES, "yes", 'y', "", "Ask nothing; let artifacts replace files") \
    X(OPT_HELP, "help", 'h', "", "Show this help") \
    X(OPT_VERSION, "version", 0, "", "Show the version") \
    /* Jobs. */ \
    X(OPT_INLINE, "shell", 's', "LANG", "The argument is code in LANG; - reads it from stdin") \
    X(OPT_LANG, "lang", 0, "LANG", "The file is in LANG, whatever its name") \
    X(OPT_ENV, "env", 'e', "KEY=VALUE", "Set an environment variable; may be repeated") \
    X(OPT_ENV_FILE, "env-file", 0, "FILE", "Set the variables of a .env file") \
    X(OPT_FILE, "file", 'f', "FILE", "Send a file or a pipe to /tmp/input/; may be repeated") \
    X(OPT_FILE_PATH, "file-path", 'F', "FILE", "The same, keeping the path as typed") \
    X(OPT_ARTIFACTS, "artifacts", 'a', "", "Save the compiled program and /tmp/artifacts/") \
    X(OPT_OUTPUT, "output", 'o', "DIR", "Save them in DIR, replacing files there") \
    X(OPT_NETWORK, "network", 'n', "MODE", "zerotrust (no network) or semitrusted") \
    X(OPT_VCPU, "vcpu", 'v', "N", "Use N vCPUs, 1 to 8") \
    X(OPT_OS, "os", 0, "OS", "linux or freebsd") \
    X(OPT_TTL, "ttl", 't', "SECONDS", "The time limit, 1 to 900 (default 60)") \
    X(OPT_ASYNC, "async", 0, "", "Print the job's id and do not wait for it")
/* clang-format on */

#define CLI_OPTION_ID(id, ...) id,
typedef enum {
    OPT_NONE,
    CLI_OPTIONS(CLI_OPTION_ID) OPT_COUNT
} cli_option_id;
#undef CLI_OPTION_ID

#define CLI_LAST_COMMON_OPTION OPT_VERSION

/* Groups, for an action's list. */
#define CLI_INPUT_OPTIONS OPT_FILE, OPT_FILE_PATH
#define CLI_ENV_OPTIONS OPT_ENV, OPT_ENV_FILE
#define CLI_ARTIFACT_OPTIONS OPT_ARTIFACTS, OPT_OUTPUT
#define CLI_MACHINE_OPTIONS OPT_NETWORK, OPT_VCPU, OPT_OS

typedef struct {
    const char *name;
    const char *value;
    const char *help;
    char letter;
} cli_option;

extern const cli_option cli_options[OPT_COUNT];

#endif
