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
    X(OPT_FILE_PATH, "file-path", 'F', "PATH", "Send a file or a directory, keeping its path") \
    X(OPT_EXCLUDE, "exclude", 0, "GLOB", "Leave this out of directories; may be repeated") \
    X(OPT_ARTIFACTS, "artifacts", 'a', "", "Save the compiled program and /tmp/artifacts/") \
    X(OPT_OUTPUT, "output", 'o', "DIR", "Save them in DIR, replacing files there") \
    X(OPT_NETWORK, "network", 'n', "MODE", "zerotrust (no network) or semitrusted") \
    X(OPT_VCPU, "vcpu", 'v', "N", "Use N vCPUs, 1 to 8") \
    X(OPT_OS, "os", 0, "OS", "linux or freebsd") \
    X(OPT_TTL, "ttl", 't', "SECONDS", "The time limit, 1 to 900 (default 60)") \
    X(OPT_ASYNC, "async", 0, "", "Print the job's id and do not wait for it") \
    /* Batches and sandboxes. */ \
    X(OPT_JOBS, "jobs", 'j', "N", "Run N at once, to 32 (default: the key's limit)") \
    X(OPT_FAIL_FAST, "fail-fast", 0, "", "Start nothing more after a failure") \
    X(OPT_JUNIT, "junit", 0, "FILE", "Write a JUnit XML report") \
    X(OPT_AGENT, "agent", 0, "CMD", "The command that chat runs") \
    X(OPT_REPO, "repo", 0, "URL", "Clone this git repository") \
    X(OPT_WAIT, "wait", 0, "", "Return once the sandbox is ready") \
    X(OPT_INTERACTIVE, "interactive", 'i', "", "Pass stdin on, and show output as it comes") \
    /* Sessions. */ \
    X(OPT_SHELL, "shell", 's', "SHELL", "The session's shell or REPL (default bash)") \
    X(OPT_COMMAND, "command", 'c', "CMD", "Run this, with live output; may be repeated") \
    X(OPT_SESSION_TTL, "ttl", 0, "SECONDS", "The session's lifetime; 0 is none (default 3600)") \
    X(OPT_TMUX, "tmux", 0, "", "Keep the session under tmux, to attach again") \
    X(OPT_SCREEN, "screen", 0, "", "The same under screen") \
    X(OPT_AUDIT, "audit", 0, "", "Record the session, and save that as artifacts") \
    X(OPT_BOOST_VCPU, "boost-vcpu", 0, "N", "Boost to N vCPUs (default 2)") \
    /* Services. */ \
    X(OPT_NAME, "name", 0, "NAME", "The name of what is made") \
    X(OPT_PORTS, "ports", 0, "PORTS", "Ports to open, parted by commas") \
    X(OPT_DOMAINS, "domains", 0, "DOMAINS", "Custom domains, parted by commas") \
    X(OPT_SERVICE_TYPE, "type", 0, "TYPE", "minecraft, mumble, teamspeak, source, tcp or udp") \
    X(OPT_BOOTSTRAP, "bootstrap", 0, "CMD", "A command or a URL to run at the start") \
    X(OPT_BOOTSTRAP_FILE, "bootstrap-file", 0, "FILE", "A script to run at the start") \
    X(OPT_ON_DEMAND, "unfreeze-on-demand", 0, "", "Let a request wake the frozen service") \
    X(OPT_GOLDEN_IMAGE, "golden-image", 0, "NAME", "The base image, for testing") \
    X(OPT_TIMEOUT, "timeout", 't', "SECONDS", "The command's time limit; 0 is none") \
    /* Snapshots and images. */ \
    X(OPT_SNAPSHOT_NAME, "snapshot-name", 0, "NAME", "The snapshot's name") \
    X(OPT_HOT, "hot", 0, "", "Take the snapshot without freezing") \
    X(OPT_CLONE_TYPE, "type", 0, "TYPE", "Clone to a session or a service") \
    X(OPT_SOURCE_TYPE, "source-type", 0, "TYPE", "Publish a service or a snapshot") \
    X(OPT_DESCRIPTION, "description", 0, "TEXT", "The image's description") \
    X(OPT_OWNED, "owned", 0, "", "List only your own images") \
    X(OPT_SHARED, "shared", 0, "", "List only those shared with you") \
    X(OPT_PUBLIC, "public", 0, "", "List only public ones") \
    X(OPT_OTP, "otp", 0, "CODE", "The one-time code that came by e-mail") \
    /* Platform logs. */ \
    X(OPT_ALL, "all", 0, "", "From every source (the default)") \
    X(OPT_API, "api", 0, "", "From the API") \
    X(OPT_PORTAL, "portal", 0, "", "From the portal") \
    X(OPT_POOL, "pool", 0, "NODE", "From one node of the pool") \
    X(OPT_SOURCE, "source", 0, "SOURCE", "all, api, portal or pool/NODE") \
    X(OPT_LINES, "lines", 'n', "N", "At most N lines, to 10000 (default 100)") \
    X(OPT_SINCE, "since", 0, "TIME", "As in 30s, 5m, 1h or 1d (default: the last fetch)") \
    X(OPT_GREP, "grep", 0, "TEXT", "Only lines that match") \
    X(OPT_LEVEL, "level", 'l', "LEVEL", "The lowest level wanted, from debug to emerg") \
    X(OPT_FOLLOW, "follow", 'f', "", "Go on printing lines as they are written")
/* clang-format on */

#define CLI_OPTION_ID(id, ...) id,
typedef enum {
    OPT_NONE,
    CLI_OPTIONS(CLI_OPTION_ID) OPT_COUNT
} cli_option_id;
#undef CLI_OPTION_ID

#define CLI_LAST_COMMON_OPTION OPT_VERSION

#define CLI_REPEATABLE_OPTIONS CLI_INPUT_OPTIONS, CLI_ENV_OPTIONS, OPT_COMMAND

/* Groups, for an action's list. */
#define CLI_INPUT_OPTIONS OPT_FILE, OPT_FILE_PATH, OPT_EXCLUDE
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
