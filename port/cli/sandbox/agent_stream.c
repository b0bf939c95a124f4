#include "cli/sandbox/agent_stream.h"

#include <stdio.h>
#include <string.h>
#include <un/json.h>

#include "cli/arguments.h"
#include "cli/console.h"
#include "cli/held.h"
#include "cli/json_out.h"
#include "cli/message.h"
#include "cli/text_out.h"

enum {
    PATH_DEPTH_MAX = 5
};

/* The strings that matter. All but the text are kept as far as they fit. */
typedef enum {
    TYPE,
    SUBTYPE,
    TOOLS,
    PARENT,
    REASON,
    TEXT,
    OTHER
} slot;

static const struct {
    const char *path;
    slot into;
} places[] = {
    { ".type", TYPE },
    { ".delta", TEXT },
    { ".toolName", TOOLS },
    { ".errorText", REASON },
    { ".reason", REASON },
    { ".finishReason", SUBTYPE },
    { ".subtype", SUBTYPE },
    { ".event.delta.text", TEXT },
    { ".message.content.text", TEXT },
    { ".message.content.name", TOOLS },
    { ".parent_tool_use_id", PARENT },
    { ".result", REASON },
    { ".errors", REASON },
};

/* An event's type may be its last member, so nothing is printed before its line ends. */
static struct {
    enum {
        BEFORE_JSON,
        IN_JSON,
        DAMAGED,
        SKIPPING
    } stage;
    un_json_reader json;
    char path[64]; /* the keys that lead to the current value */
    uint8_t path_sizes[PATH_DEPTH_MAX + 1];
    slot current;
    bool is_error;
    char strings[TEXT][400]; /* several are parted by line ends */
} line;

static struct {
    un_sink out;
    bool mid_line;
    bool streamed; /* the next whole message repeats text that came in pieces */
    bool finished;
    char failure[512];
    cli_held text;
} reply;

static void take_key(const un_json_event *event)
{
    size_t start = line.path_sizes[event->depth - 1];
    size_t room = sizeof line.path - start;

    snprintf(line.path + start, room, ".%.*s", (int)event->size, event->text);
    line.path_sizes[event->depth] = (uint8_t)strlen(line.path);
}

static void take_string(const un_json_event *event)
{
    if (event->first) {
        line.current = OTHER;
        for (size_t i = 0; i < CLI_COUNT(places); i++) {
            line.current = strcmp(line.path, places[i].path) == 0 ? places[i].into : line.current;
        }
    }
    if (line.current == TEXT) {
        cli_hold(&reply.text, event->text, event->size);
    } else if (line.current != OTHER) {
        char *text = line.strings[line.current];
        size_t size = strlen(text);

        snprintf(text + size, sizeof line.strings[0] - size, "%s%.*s",
                 event->first && size ? "\n" : "", (int)event->size, event->text);
    }
}

static un_cause on_event(void *context, un_json_event *event)
{
    (void)context;
    if (event->depth >= PATH_DEPTH_MAX) {
        return UN_CAUSE_NONE;
    }
    if (event->kind == UN_JSON_KEY) {
        take_key(event);
        return UN_CAUSE_NONE;
    }
    line.path[line.path_sizes[event->depth]] = '\0';
    if (event->kind == UN_JSON_STRING) {
        take_string(event);
    } else if (event->kind == UN_JSON_ARRAY) {
        line.path_sizes[event->depth + 1] = line.path_sizes[event->depth];
    } else if (event->kind == UN_JSON_TRUE && strcmp(line.path, ".is_error") == 0) {
        line.is_error = true;
    }
    return UN_CAUSE_NONE;
}

static bool show_text(void *context, const void *data, size_t size)
{
    (void)context;
    reply.mid_line = ((const char *)data)[size - 1] != '\n';
    return reply.out.write(reply.out.context, data, size);
}

static void end_text_line(void)
{
    if (reply.mid_line) {
        show_text(NULL, "\n", 1);
    }
}

static void print_text(void)
{
    if (!reply.text.size || line.strings[PARENT][0]) {
        return; /* a subagent speaks to the agent, not to us */
    }
    if (cli_has(OPT_JSON)) {
        cli_json_open('{');
        cli_json_key("text");
        cli_held_json(&reply.text);
        cli_json_close('}');
    } else {
        cli_held_play(&reply.text, (un_sink){ show_text, NULL });
    }
}

static void print_tools(void)
{
    for (char *rest = line.strings[TOOLS]; rest && *rest;) {
        const char *name = strsep(&rest, "\n");

        if (cli_has(OPT_JSON)) {
            cli_json_open('{');
            cli_json_text_member("tool", name);
            cli_json_close('}');
        } else {
            end_text_line();
            cli_print_line("[tool] %s", name);
        }
    }
}

static void fail(void)
{
    const char *reason = line.strings[line.strings[REASON][0] ? REASON : SUBTYPE];

    if (!reply.failure[0]) {
        snprintf(reply.failure, sizeof reply.failure, "the agent failed: %s",
                 *reason ? reason : line.strings[TYPE]);
    }
}

static bool is(const char *type)
{
    return strcmp(line.strings[TYPE], type) == 0;
}

static void act(void)
{
    if (is("text-delta") || is("stream_event")) {
        reply.streamed |= reply.text.size && !line.strings[PARENT][0];
        print_text();
    } else if (is("assistant")) {
        if (!reply.streamed) {
            print_text();
        }
        reply.streamed &= !reply.text.size || line.strings[PARENT][0];
        print_tools();
        end_text_line();
    } else if (is("tool-input-available")) {
        print_tools();
    } else if (is("text-end")) {
        end_text_line();
    } else if (is("finish") || is("result")) {
        reply.finished = true;
        if (line.is_error || strncmp(line.strings[SUBTYPE], "error", 5) == 0) {
            fail();
        }
    } else if (is("error") || is("abort")) {
        fail();
    }
}

static void end_line(void)
{
    if (line.stage == IN_JSON && un_json_complete(&line.json)) {
        act();
    } else if (line.stage == IN_JSON || line.stage == DAMAGED) {
        cli_warn("Passed over a line from the agent that is not valid JSON.");
    }
    memset(&line, 0, sizeof line);
    cli_held_clear(&reply.text);
}

static bool take_output(void *context, const void *data, size_t size)
{
    const char *end = (const char *)data + size;

    (void)context;
    for (const char *at = data; at < end;) {
        char piece[1024]; /* the reader overwrites what it reads */
        size_t count = 0;

        for (; line.stage == BEFORE_JSON && at < end && *at != '\n'; at += line.stage != IN_JSON) {
            line.stage = *at == '{'                     ? IN_JSON
                         : *at && strchr("data: ", *at) ? BEFORE_JSON
                                                        : SKIPPING;
        }
        while (at < end && *at != '\n' && count < sizeof piece) {
            piece[count++] = *at++;
        }
        if (line.stage == IN_JSON && un_json_read(&line.json, piece, count, on_event, NULL)) {
            line.stage = DAMAGED;
        }
        if (at < end && *at == '\n') {
            end_line();
            at++;
        }
    }
    return !cli_output_failure();
}

un_sink agent_stream_begin(void)
{
    memset(&line, 0, sizeof line);
    reply.out = cli_text_sink();
    reply.mid_line = reply.streamed = reply.finished = false;
    reply.failure[0] = '\0';
    return (un_sink){ take_output, NULL };
}

const char *agent_stream_end(void)
{
    end_line();
    end_text_line();
    if (reply.failure[0]) {
        return reply.failure;
    }
    return reply.finished ? NULL : "the agent's output ended before its finish event";
}
