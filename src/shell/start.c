#include "shell/start.h"

#include "supervisor.inc" /* made by embed.sh */

enum {
    BYTE_VALUES = 256
};

/* An echo of the line cannot hold the marker. Under a multiplexer the line does nothing: frames
 * would not pass, and the user's own shell would be lost. */
static const uint8_t marker[] = { 0, 'g', 'o', 1 };
static const char line[] =
    " [ \"$TMUX$STY\" ]||{ exec python3 -ISc 'import os,sys,tty,zlib;tty.setraw(0);"
    "os.write(1,b\"\\0go\\1\");r=open(0,\"rb\",closefd=False).read;os.write(1,r(256));"
    "sys.argv+=zlib.decompress(r(" SUPERVISOR_SIZE "),31).decode().split(\"\\0\");"
    "exec(sys.argv[1])';exit;}\n";

/* The byte at `offset` of all that is sent: the line, each value once, and the supervisor. */
static uint8_t byte_at(size_t offset)
{
    if (offset < sizeof line - 1) {
        return (uint8_t)line[offset];
    }
    offset -= sizeof line - 1;
    return offset < BYTE_VALUES ? (uint8_t)offset : supervisor[offset - BYTE_VALUES];
}

size_t un_start_give(un_shell *shell, uint8_t *buffer, size_t size)
{
    bool is_raw = shell->phase > UN_SHELL_AWAITING_MARKER;
    size_t end = sizeof line - 1 + (is_raw ? BYTE_VALUES + sizeof supervisor : 0);
    size_t count = 0;

    while (count < size && shell->sent < end) {
        buffer[count++] = byte_at(shell->sent++);
    }
    return count;
}

bool un_start_take(un_shell *shell, uint8_t byte)
{
    size_t goal = sizeof marker;

    if (shell->phase == UN_SHELL_AWAITING_ECHO) {
        goal = BYTE_VALUES;
        if (byte != shell->seen++) {
            return false;
        }
    } else {
        shell->seen = byte == marker[shell->seen] ? shell->seen + 1 : byte == marker[0];
    }
    if (shell->seen == goal) {
        shell->seen = 0;
        shell->phase++;
    }
    return true;
}
