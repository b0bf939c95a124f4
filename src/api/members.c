/* The kinds of request member. */
#include <un/job.h>

#include "api/encoder.h"

static bool give_string(un_part *part, const char *before, const char *text)
{
    part->encoding = UN_PART_STRING;
    part->before = before;
    part->source = un_text_source(text);
    return text != NULL;
}

static bool give_literal(un_part *part, const char *json)
{
    part->encoding = UN_PART_NONE;
    part->before = json;
    return true;
}

bool un_give_text(const un_member *member, const void *value, size_t index, un_part *part)
{
    const char *text = *(const char *const *)value;

    (void)member;
    return index > 0 || !text || give_string(part, NULL, text);
}

bool un_give_required_text(const un_member *member, const void *value, size_t index, un_part *part)
{
    const char *text = *(const char *const *)value;

    return text && *text && un_give_text(member, value, index, part);
}

bool un_give_source(const un_member *member, const void *value, size_t index, un_part *part)
{
    const un_source *source = value;

    (void)member;
    if (index == 0 && (source->data || source->read)) {
        part->encoding = UN_PART_STRING;
        part->source = *source;
    }
    return true;
}

bool un_give_required_source(const un_member *member, const void *value, size_t index,
                             un_part *part)
{
    return un_give_source(member, value, index, part) &&
           (index > 0 || part->encoding != UN_PART_END);
}

/* A uint32_t. A maximum of 0 is none. */
bool un_give_number(const un_member *member, const void *value, size_t index, un_part *part)
{
    uint32_t number = *(const uint32_t *)value;

    if (index == 0 && number) {
        part->encoding = UN_PART_NUMBER;
        part->source.size = number;
    }
    return !member->extra || number <= member->extra;
}

/* One vCPU is the default, and is not sent. */
bool un_give_vcpu(const un_member *member, const void *value, size_t index, un_part *part)
{
    return *(const uint32_t *)value == 1 || un_give_number(member, value, index, part);
}

bool un_give_true(const un_member *member, const void *value, size_t index, un_part *part)
{
    (void)member;
    return index > 0 || !*(const bool *)value || give_literal(part, "true");
}

static bool give_choice(un_part *part, size_t index, unsigned choice, const char *one,
                        const char *two)
{
    return choice <= 2 &&
           (index > 0 || choice == 0 || give_string(part, NULL, choice == 1 ? one : two));
}

bool un_give_network(const un_member *member, const void *value, size_t index, un_part *part)
{
    (void)member;
    return give_choice(part, index, *(const un_network *)value, "zerotrust", "semitrusted");
}

bool un_give_os(const un_member *member, const void *value, size_t index, un_part *part)
{
    (void)member;
    return give_choice(part, index, *(const un_os *)value, "linux", "freebsd");
}

bool un_give_files(const un_member *member, const void *value, size_t index, un_part *part)
{
    const un_file *files = *(const un_file *const *)value;
    size_t parts = 2 * un_array_count(member, value);

    if (index >= parts) {
        return index > parts || index == 0 || give_literal(part, "}]");
    }
    if (!files) {
        return false;
    }

    const un_file *file = &files[index / 2];

    if (index % 2 == 0) {
        return give_string(part, index ? "},{\"filename\":" : "[{\"filename\":", file->name) &&
               *file->name;
    }
    part->encoding = UN_PART_BASE64;
    part->before = ",\"content\":";
    part->source = file->content;
    return part->source.read || part->source.data || !part->source.size;
}

bool un_give_variables(const un_member *member, const void *value, size_t index, un_part *part)
{
    const un_variable *variables = *(const un_variable *const *)value;
    size_t parts = 2 * un_array_count(member, value);

    if (index >= parts) {
        return index > parts || index == 0 || give_literal(part, "}");
    }
    if (!variables) {
        return false;
    }

    const un_variable *variable = &variables[index / 2];

    if (index % 2 == 0) {
        return give_string(part, index ? "," : "{", variable->name) && *variable->name;
    }
    return give_string(part, ":", variable->value);
}
