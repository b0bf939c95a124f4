/* un image */
#include <string.h>

#include "cli/arguments.h"
#include "cli/client.h"
#include "cli/console.h"
#include "cli/payload.h"
#include "cli/resource.h"
#include "cli/spool.h"
#include "cli/text_out.h"

static const cli_field fields[] = {
    CLI_COLUMN("id", cli_as_text, un_image, id, NULL, "ID", 40),
    CLI_COLUMN("name", cli_as_text, un_image, name, NULL, "NAME", 20),
    CLI_COLUMN("status", cli_as_text, un_image, status, NULL, "STATUS", 10),
    CLI_COLUMN("created_at", cli_as_time, un_image, created_at, NULL, "CREATED", 19),
    CLI_COLUMN("visibility", cli_as_text, un_image, visibility, NULL, "VISIBILITY", 10),
    CLI_COLUMN("locked", cli_as_bool, un_image, locked, NULL, "LOCKED", 8),
    CLI_COLUMN("source_type", cli_as_text, un_image, source_type, NULL, "SOURCE", 10),
    CLI_FIELD("source_id", cli_as_text, un_image, source_id, NULL),
    CLI_FIELD("description", cli_as_text, un_image, description, NULL),
    CLI_FIELD("owner_api_key", cli_as_text, un_image, owner, NULL),
    CLI_FIELD("size_bytes", cli_as_size, un_image, size, NULL),
    { 0 },
};

static cli_spool reply;

/* Scripts for the vendor's client read the server's own JSON from these actions. */
static un_client *tapped_client(void)
{
    un_client *client = cli_client();

    if (!cli_has(OPT_JSON)) {
        client->tap = cli_spool_sink(&reply);
    }
    return client;
}

static void print_reply(void)
{
    cli_spool_play(&reply, 0, reply.size, cli_text_sink());
    cli_put(CLI_STDOUT, "\n");
}

static int await_image(un_err started, const cli_action *action, const un_image *image)
{
    cli_call(started);
    if (cli_has(OPT_JSON)) {
        cli_print_record(fields, image);
    } else {
        if (action->data) {
            cli_print_line("%s:", (const char *)action->data);
        }
        print_reply();
    }
    if (action->data) {
        cli_keep_id("Image", image->id);
    }
    return CLI_OK;
}

static int list_images(const cli_action *action)
{
    un_image item;
    cli_list list = { fields, &item, "No images found", 0 };
    cli_option_id chosen = cli_one_of(OPT_OWNED, OPT_PUBLIC);
    un_image_filter filter =
        chosen ? (un_image_filter)(UN_IMAGES_OWNED + chosen - OPT_OWNED) : UN_IMAGES_ALL;

    (void)action;
    return cli_await_list(un_image_list(cli_client(), filter, &item, cli_list_item, &list), &list);
}

static int show_image(const cli_action *action)
{
    un_image image;

    return await_image(un_image_get(tapped_client(), cli_operand(0), &image), action, &image);
}

static int publish(const cli_action *action)
{
    unsigned choice = cli_choice(OPT_SOURCE_TYPE, "service|snapshot");
    bool snapshot = choice ? choice == 2 : strncmp(cli_operand(0), "unsb-snapshot-", 14) == 0;
    const un_image_spec spec = { snapshot ? UN_KIND_SNAPSHOT : UN_KIND_SERVICE, cli_operand(0),
                                 cli_value(OPT_NAME), cli_value(OPT_DESCRIPTION) };
    un_image image;

    return await_image(un_image_publish(tapped_client(), &spec, &image), action, &image);
}

static int clone_image(const cli_action *action)
{
    const un_image_spec spec = { .name = cli_value(OPT_NAME),
                                 .description = cli_value(OPT_DESCRIPTION) };
    un_image image;

    return await_image(un_image_clone(tapped_client(), cli_operand(0), &spec, &image), action,
                       &image);
}

static int spawn(const cli_action *action)
{
    const un_spawn_spec spec = { cli_value(OPT_NAME), cli_value(OPT_BOOTSTRAP), cli_ports(),
                                 cli_network() };
    un_service service;

    (void)action;
    cli_call(un_image_spawn(tapped_client(), cli_operand(0), &spec, &service));
    if (cli_has(OPT_JSON)) {
        cli_print_done("Service created", service.id);
    } else {
        print_reply();
    }
    cli_keep_id("Service", service.id);
    return CLI_OK;
}

static int set_visibility(const cli_action *action)
{
    un_visibility visibility =
        (un_visibility)cli_parse_choice("MODE", cli_operand(1), "private|unlisted|public");

    return cli_await_done(un_image_set_visibility(cli_client(), cli_operand(0), visibility),
                          action);
}

static const char *other_key(void)
{
    if (strstr(cli_operand(1), "unsb-sk-")) {
        cli_die(CLI_USAGE, "KEY is a secret key; give the other account's public key");
    }
    return cli_operand(1);
}

static int grant(const cli_action *action)
{
    return cli_await_done(un_image_grant(cli_client(), cli_operand(0), other_key()), action);
}

static int revoke_key(const cli_action *action)
{
    return cli_await_done(un_image_revoke(cli_client(), cli_operand(0), other_key()), action);
}

static int transfer(const cli_action *action)
{
    return cli_await_done(un_image_transfer(cli_client(), cli_operand(0), other_key()), action);
}

static int list_trusted(const cli_action *action)
{
    un_name item;
    cli_list list = { NULL, &item, "No trusted keys", 0 };

    (void)action;
    return cli_await_list(
        un_image_trusted(cli_client(), cli_operand(0), &item, cli_list_item, &list), &list);
}

static const cli_action actions[] = {
    { "--list", "", "List the images", list_images, CLI_TAKES(OPT_OWNED, OPT_SHARED, OPT_PUBLIC),
      .letter = 'l' },
    { "--info", "ID", "Show an image", show_image },
    { "--publish", "ID", "Make one from a service or a snapshot", publish, "Image published",
      CLI_TAKES(OPT_SOURCE_TYPE, OPT_NAME, OPT_DESCRIPTION) },
    { "--spawn", "ID", "Start a service from it", spawn,
      CLI_TAKES(OPT_NAME, OPT_PORTS, OPT_BOOTSTRAP, OPT_NETWORK) },
    { "--clone", "ID", "Copy it", clone_image, "Image cloned",
      CLI_TAKES(OPT_NAME, OPT_DESCRIPTION) },
    { "--delete", "ID", "Delete it", CLI_DESTROYS(un_image_delete, "Image deleted") },
    { "--lock", "ID", "Prevent its deletion", CLI_DOES(un_image_lock, "Image locked") },
    { "--unlock", "ID", "Allow its deletion", CLI_DOES_GUARDED(un_image_unlock, "Image unlocked") },
    { "--visibility", "ID MODE", "Make it private, unlisted or public", set_visibility,
      "Image visibility updated" },
    { "--grant", "ID KEY", "Share it with a public key", grant, "Image access granted" },
    { "--revoke", "ID KEY", "Stop sharing it", revoke_key, "Image access revoked" },
    { "--trusted", "ID", "List the keys that it is shared with", list_trusted },
    { "--transfer", "ID KEY", "Give it to another key", transfer, "Image transferred" },
    { 0 },
};

const cli_command cli_image_command = {
    "image",
    "Publish, share and spawn images",
    actions,
    "un image --publish web --name base\n"
    "un image --spawn ID --name web2 --ports 80\n",
};
