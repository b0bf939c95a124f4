/* The kinds of request member. */
#include <string.h>
#include <un/job.h>

#include "api/encoder.h"

bool un_part_string(un_part *part, const char *before, const char *text)
{
    part->encoding = UN_PART_STRING;
    part->before = before;
    part->source = un_text_source(text);
    return text != NULL;
}

bool un_part_literal(un_part *part, const char *json)
{
    part->encoding = UN_PART_NONE;
    part->before = json;
    return true;
}

bool un_part_number(un_part *part, const char *before, size_t number)
{
    part->encoding = UN_PART_NUMBER;
    part->before = before;
    part->source.size = number;
    return true;
}

bool un_part_choice(un_part *part, size_t index, unsigned choice, const char *words)
{
    if (index > 0 || choice == 0) {
        return true;
    }
    while (--choice && *words) {
        words += strlen(words) + 1;
    }
    return *words && un_part_string(part, NULL, words);
}

UN_GIVER(un_give_text)
{
    const char *text = *(const char *const *)value;

    (void)member;
    return index > 0 || !text || un_part_string(part, NULL, text);
}

UN_GIVER(un_give_required_text)
{
    const char *text = *(const char *const *)value;

    return text && *text && un_give_text(member, value, index, part);
}

UN_GIVER(un_give_source)
{
    const un_source *source = value;

    (void)member;
    if (index == 0 && (source->data || source->read)) {
        part->encoding = UN_PART_STRING;
        part->source = *source;
    }
    return true;
}

UN_GIVER(un_give_required_source)
{
    return un_give_source(member, value, index, part) &&
           (index > 0 || part->encoding != UN_PART_END);
}

/* A uint32_t. A maximum of 0 is none. */
UN_GIVER(un_give_number)
{
    uint32_t number = *(const uint32_t *)value;

    return (!member->extra || number <= member->extra) &&
           (index > 0 || !number || un_part_number(part, NULL, number));
}

/* One vCPU is the default, and is not sent. */
UN_GIVER(un_give_vcpu)
{
    return *(const uint32_t *)value == 1 || un_give_number(member, value, index, part);
}

UN_GIVER(un_give_true)
{
    (void)member;
    return index > 0 || !*(const bool *)value || un_part_literal(part, "true");
}

UN_GIVER(un_give_network)
{
    (void)member;
    return un_part_choice(part, index, *(const un_network *)value, "zerotrust\0semitrusted\0");
}

UN_GIVER(un_give_os)
{
    (void)member;
    return un_part_choice(part, index, *(const un_os *)value, "linux\0freebsd\0");
}

UN_GIVER(un_give_files)
{
    const un_file *files = *(const un_file *const *)value;
    size_t parts = 2 * un_array_count(member, value);

    if (index >= parts) {
        return index > parts || index == 0 || un_part_literal(part, "}]");
    }
    if (!files) {
        return false;
    }

    const un_file *file = &files[index / 2];

    if (index % 2 == 0) {
        return un_part_string(part, index ? "},{\"filename\":" : "[{\"filename\":", file->name) &&
               *file->name;
    }
    part->encoding = UN_PART_BASE64;
    part->before = ",\"content\":";
    part->source = file->content;
    return part->source.read || part->source.data || !part->source.size;
}

UN_GIVER(un_give_variables)
{
    const un_variable *variables = *(const un_variable *const *)value;
    size_t parts = 2 * un_array_count(member, value);

    if (index >= parts) {
        return index > parts || index == 0 || un_part_literal(part, "}");
    }
    if (!variables) {
        return false;
    }

    const un_variable *variable = &variables[index / 2];

    if (index % 2 == 0) {
        return un_part_string(part, index ? "," : "{", variable->name) && *variable->name;
    }
    return un_part_string(part, ":", variable->value);
}
