/* The kinds of request member. */
#include <string.h>
#include <un/job.h>

#include "api/encoder.h"

bool un_part_string(un_part *part, const char *text)
{
    part->encoding = UN_PART_STRING;
    part->source = un_text_source(text);
    return text != NULL;
}

bool un_part_number(un_part *part, size_t number)
{
    part->encoding = UN_PART_NUMBER;
    part->source.size = number;
    return true;
}

bool un_part_choice(un_part *part, unsigned choice, const char *words)
{
    if (choice == 0) {
        return true;
    }
    words = un_nth_word(words, choice - 1);
    return *words && un_part_string(part, words);
}

bool un_part_is_among(un_part *part, size_t parts, const char *closing)
{
    if (part->index < parts) {
        part->more = true;
    } else if (parts) {
        part->before = closing;
    }
    return part->more;
}

UN_GIVER(un_give_text)
{
    const char *text = *(const char *const *)value;

    (void)member;
    return !text || un_part_string(part, text);
}

static UN_GIVER(give_any_text)
{
    (void)member;
    return un_part_string(part, *(const char *const *)value);
}

UN_GIVER(un_give_required_text)
{
    return give_any_text(part, value, member) && part->source.size;
}

UN_GIVER(un_give_required_source)
{
    (void)member;
    part->encoding = UN_PART_STRING;
    part->source = *(const un_source *)value;
    return part->source.data || part->source.read;
}

UN_GIVER(un_give_source)
{
    if (!un_give_required_source(part, value, member)) {
        part->encoding = UN_PART_NONE;
    }
    return true;
}

/* A uint32_t. A maximum of 0 is none. */
UN_GIVER(un_give_number)
{
    uint32_t number = *(const uint32_t *)value;

    return (!member->extra || number <= member->extra) && (!number || un_part_number(part, number));
}

/* One vCPU is the default, and is not sent. */
UN_GIVER(un_give_vcpu)
{
    return *(const uint32_t *)value == 1 || un_give_number(part, value, member);
}

UN_GIVER(un_give_true)
{
    (void)member;
    part->before = *(const bool *)value ? "true" : NULL;
    return true;
}

UN_GIVER(un_give_network)
{
    (void)member;
    return un_part_choice(part, *(const un_network *)value, "zerotrust\0semitrusted\0");
}

UN_GIVER(un_give_os)
{
    (void)member;
    return un_part_choice(part, *(const un_os *)value, "linux\0freebsd\0");
}

/* An array of structs that each hold a name and, right after it, a value. */
typedef struct {
    const char *before_first, *before_name, *before_value, *closing;
    un_give give_value;
    size_t struct_size;
} pair_format;

static bool give_pairs(un_part *part, const void *value, const un_member *member,
                       const pair_format *format)
{
    const char *structs = *(const void *const *)value;

    if (!un_part_is_among(part, 2 * un_array_count(member, value), format->closing)) {
        return true;
    }
    if (!structs) {
        return false;
    }

    const char *const *name = (const void *)(structs + part->index / 2 * format->struct_size);

    if (part->index % 2) {
        part->before = format->before_value;
        return format->give_value(part, name + 1, member);
    }
    part->before = part->index ? format->before_name : format->before_first;
    return un_give_required_text(part, name, member);
}

static UN_GIVER(give_content)
{
    bool given = un_give_required_source(part, value, member);

    part->encoding = UN_PART_BASE64;
    return given || !part->source.size;
}

UN_GIVER(un_give_files)
{
    static const pair_format format = {
        "[{\"filename\":", "},{\"filename\":", ",\"content\":", "}]", give_content, sizeof(un_file),
    };

    return give_pairs(part, value, member, &format);
}

UN_GIVER(un_give_variables)
{
    static const pair_format format = { "{", ",", ":", "}", give_any_text, sizeof(un_variable) };

    return give_pairs(part, value, member, &format);
}
