/* The endpoints beyond jobs: what each sends, and both sides of what it may be told. */
#include "support/sim_job.h"
#include "support/unit.h"

static un_client *client;

static void expect(un_err started, const char *line, const char *body)
{
    un_err got = sim_wait(started);
    const sim_request *request = &sim.requests[0];

    CHECK(got == UN_OK, "%s: %s", line, un_cause_text(client->error.cause));
    CHECK(strncmp(request->text, line, strlen(line)) == 0 && request->text[strlen(line)] == ' ',
          "%s: %s", line, request->text);
    assert_string_equal(request->body, body);
    client = SIM(SIM_OK("{\"id\":\"new\",\"exit_code\":0,\"secret\":\"s\","
                        "\"images\":[],\"trusted_keys\":[],\"log\":\"\",\"env\":\"\"}"));
}

static bool go_on(void *context)
{
    (void)context;
    return true;
}

TEST(plain_actions_reach_their_routes)
{
    static const struct {
        un_err (*call)(un_client *, const char *);
        const char *line, *body;
    } rows[] = {
        { un_session_freeze, "POST /sessions/x/freeze", "{}" },
        { un_session_unfreeze, "POST /sessions/x/unfreeze", "{}" },
        { un_session_unboost, "POST /sessions/x/unboost", "{}" },
        { un_service_destroy, "DELETE /services/x", "" },
        { un_service_freeze, "POST /services/x/freeze", "{}" },
        { un_service_unfreeze, "POST /services/x/unfreeze", "{}" },
        { un_service_lock, "POST /services/x/lock", "{}" },
        { un_service_unlock, "POST /services/x/unlock", "{}" },
        { un_service_adopt, "POST /services/x/adopt", "{}" },
        { un_vault_delete, "DELETE /services/x/env", "" },
        { un_snapshot_delete, "DELETE /snapshots/x", "" },
        { un_snapshot_lock, "POST /snapshots/x/lock", "{}" },
        { un_snapshot_unlock, "POST /snapshots/x/unlock", "{}" },
        { un_snapshot_restore, "POST /snapshots/x/restore", "" },
        { un_image_delete, "DELETE /images/x", "" },
        { un_image_lock, "POST /images/x/lock", "{}" },
        { un_image_unlock, "POST /images/x/unlock", "{}" },
    };

    client = SIM(SIM_OK(""));
    for (size_t i = 0; i < UN_COUNT(rows); i++) {
        expect(rows[i].call(client, "x"), rows[i].line, rows[i].body);
    }
}

TEST(requests_with_values_have_their_members)
{
    static const char *const domains[] = { "a.test", "b.test" };
    const un_command command = { UN_LITERAL("ls"), UN_UNLIMITED };
    un_session session;
    un_service service;
    un_snapshot snapshot;
    un_image image;
    un_clone clone;
    un_name name;

    client = SIM(SIM_OK("{\"session_id\":\"new\"}"));
    expect(un_session_create(
               client, &(un_session_spec){ .multiplexer = UN_MULTIPLEXER_TMUX, .audit = true },
               &session),
           "POST /sessions?audit=1",
           "{\"network_mode\":\"zerotrust\",\"ttl\":3600,\"multiplexer\":\"tmux\"}");
    expect(un_session_boost(client, "x", 1), "POST /sessions/x/boost", "{\"vcpu\":1}");
    expect(un_session_execute(client, "x", &command, &run.result), "POST /sessions/x/execute",
           "{\"command\":\"ls\"}");
    expect(un_service_create(client,
                             &(un_service_spec){ "web", { "run" }, { 2, { 80, 443 } }, domains, 2 },
                             &service),
           "POST /services",
           "{\"name\":\"web\",\"ports\":[80,443],\"custom_domains\":[\"a.test\",\"b.test\"],"
           "\"bootstrap\":\"run\"}");
    expect(un_service_redeploy(client, "x", &(un_bootstrap){ .script = UN_LITERAL("a\n") }),
           "POST /services/x/redeploy", "{\"bootstrap_content\":\"a\\n\"}");
    expect(un_service_execute(client, "x", &command, &run.result), "POST /services/x/execute",
           "{\"command\":\"ls\",\"timeout\":0}");
    expect(un_service_resize(client, "x", 4), "PATCH /services/x", "{\"vcpu\":4}");
    expect(un_service_set_freeze_page(client, "x", false), "PATCH /services/x",
           "{\"show_freeze_page\":false}");
    expect(un_service_set_unfreeze_on_demand(client, "x", true), "PATCH /services/x",
           "{\"unfreeze_on_demand\":true}");
    expect(un_service_change_domains(client, "x",
                                     &(un_domain_change){ UN_DOMAINS_REMOVE, domains, 1 }, &name,
                                     go_on, NULL),
           "PUT /services/x/domains", "{\"remove\":[\"a.test\"]}");
    expect(un_service_change_domains(client, "x", &(un_domain_change){ UN_DOMAINS_REPLACE }, &name,
                                     go_on, NULL),
           "PUT /services/x/domains", "{\"custom_domains\":[]}");
    expect(un_vault_export(client, "x", (un_sink){ 0 }), "POST /services/x/env/export", "");
    expect(un_snapshot_create(client, UN_KIND_SESSION, "x", &(un_snapshot_spec){ 0 }, &snapshot),
           "POST /sessions/x/snapshot", "{\"hot\":false}");
    expect(un_snapshot_clone(client, "x", &(un_clone_spec){ UN_KIND_SERVICE, "n" }, &clone),
           "POST /snapshots/x/clone", "{\"type\":\"service\",\"name\":\"n\"}");
    expect(un_image_publish(client, &(un_image_spec){ UN_KIND_SNAPSHOT, "x" }, &image),
           "POST /images", "{\"source_type\":\"snapshot\",\"source_id\":\"x\"}");
    expect(un_image_clone(client, "x", &(un_image_spec){ .name = "n" }, &image),
           "POST /images/x/clone", "{\"name\":\"n\"}");
    expect(un_image_list(client, UN_IMAGES_SHARED, &image, go_on, NULL), "GET /images/shared", "");
    expect(un_image_set_visibility(client, "x", UN_UNLISTED), "POST /images/x/visibility",
           "{\"visibility\":\"unlisted\"}");
    expect(un_image_grant(client, "x", "k"), "POST /images/x/grant",
           "{\"trusted_api_key\":\"k\",\"api_key\":\"k\"}");
    expect(un_image_transfer(client, "x", "k"), "POST /images/x/transfer",
           "{\"to_api_key\":\"k\"}");
    expect(un_image_spawn(client, "x", &(un_spawn_spec){ .ports = { 1, { 80 } } }, &service),
           "POST /images/x/spawn", "{\"ports\":[80]}");
    expect(un_key_rotate(client, &name), "POST /keys/self/rotate-secret", "{}");
}

TEST(values_that_would_mislead_the_server_are_refused)
{
    static const un_variable injected = { "A", "1\nB=2" };
    static const un_variable misnamed = { "A=B", "1" };
    const un_bootstrap both = { "a", UN_LITERAL("b") };

    client = SIM(SIM_OK("{}"));
    assert_int_equal(sim_wait(un_vault_replace(client, "x", &injected, 1)), UN_ERR_ARGUMENT);
    assert_int_equal(sim_wait(un_vault_replace(client, "x", &misnamed, 1)), UN_ERR_ARGUMENT);
    assert_int_equal(sim_wait(un_vault_replace(client, "x", NULL, 0)), UN_ERR_ARGUMENT);
    assert_int_equal(sim_wait(un_service_redeploy(client, "x", &both)), UN_ERR_ARGUMENT);
    assert_int_equal(sim_wait(un_service_resize(client, "x", 0)), UN_ERR_ARGUMENT);
    assert_int_equal(sim_wait(un_image_grant(client, "x", SIM_SECRET)), UN_ERR_ARGUMENT);
    assert_int_equal(sim.connections, 0);
}

TEST(a_service_reads_the_same_in_either_dialect_and_any_pieces)
{
    static const char *const bodies[] = {
        "{\"services\":[null,{\"id\":\"s1\",\"state\":\"running\",\"status\":\"old\",\"ports\":[80,"
        "443],\"url\":\"u\","
        "\"port_mappings\":{\"80\":{\"id\":\"no\"}},\"custom_domains\":[\"a\",\"b\"],\"created_"
        "at\":1700000000,"
        "\"disk_used\":5000000000,\"locked\":true}],\"count\":1}",
        "[ { \"created_at\": \"2023-11-14T22:13:20Z\", \"disk_used\": 5000000000, \"domain\": "
        "\"u\", \"domains\": [\"a\", \"b\"],"
        " \"id\": \"other\", \"locked\": true, \"name\": null, \"ports\": [80, 443], "
        "\"service_id\": \"s1\", \"status\": \"running\" } ]",
    };

    for (size_t i = 0; i < 2 * 300; i++) {
        un_service item;

        client = SIM(SIM_OK(bodies[i % 2]));
        sim.piece = 1 + i / 2;
        assert_int_equal(sim_wait(un_service_list(client, &item, go_on, NULL)), UN_OK);
        assert_string_equal(item.id, "s1");
        assert_string_equal(item.state, "running");
        assert_string_equal(item.url, "u");
        assert_string_equal(item.domains, "a,b");
        assert_true(item.ports.count == 2 && item.ports.items[1] == 443 && item.locked);
        assert_true(item.created_at == 1700000000 && item.disk_used == 5000000000);
    }
}

TEST(a_key_is_valid_only_if_nothing_says_otherwise)
{
    static const char *const refused[][2] = {
        { "{\"valid\":false,\"reason\":\"expired\"}", "expired" },
        { "{\"valid\":true,\"status\":\"suspended\"}", "suspended" },
        { "{\"valid\":false,\"status\":\"active\"}", "active" },
        { "{\"tier\":1}", "" },
    };
    un_key_info info;

    client = SIM(
        SIM_OK("{\"valid\":true,\"tier\":-1,\"concurrency\":2,\"valid_through\":1800000000000}"));
    assert_int_equal(sim_wait(un_key_validate(client, &info)), UN_OK);
    assert_string_equal(info.billing, "free");
    assert_true(info.concurrency == 2 && info.burst == UN_NONE &&
                info.valid_through_ms == 1800000000000);
    for (size_t i = 0; i < UN_COUNT(refused); i++) {
        assert_int_equal(sim_wait(un_key_validate(SIM(SIM_OK(refused[i][0])), &info)), UN_ERR_AUTH);
        assert_string_equal(info.reason, refused[i][1]);
        assert_false(info.valid);
    }
}

static bool give_code(un_challenge *challenge)
{
    snprintf(challenge->code, sizeof challenge->code, "%s", (const char *)challenge->context);
    return challenge->code[0];
}

TEST(a_challenge_is_answered_once_and_never_shapes_a_header)
{
    static const struct {
        const char *challenge, *code;
        un_err want;
        size_t requests;
    } rows[] = {
        { "{\"challenge_id\":\"c1\"}", "123", UN_OK, 2 },
        { "{\"challenge_id\":\"c1\"}", "", UN_ERR_CHALLENGE, 1 },
        { "{\"challenge_id\":\"c1\"}", "1\r\nX: y", UN_ERR_ARGUMENT, 1 },
        { "{\"challenge_id\":\"c\\r\\nX: y\"}", "123", UN_ERR_CHALLENGE, 1 },
    };
    un_challenge challenge = { .ask = give_code };

    for (size_t i = 0; i < UN_COUNT(rows); i++) {
        SIM(sim_reply(428, "", rows[i].challenge), SIM_OK("{}"))->challenge = &challenge;
        challenge.context = (void *)rows[i].code;
        assert_int_equal(sim_wait(un_service_destroy(&sim.client, "x")), rows[i].want);
        assert_true(sim.request_count == rows[i].requests && !challenge.code[0]);
    }
    SIM(sim_reply(428, "", rows[0].challenge))->challenge = &challenge;
    assert_int_equal(sim_wait(un_image_delete(&sim.client, "x")), UN_ERR_CHALLENGE);
    assert_int_equal(sim.request_count, 2);
    ASSERT_HAS(sim.requests[1].text, "\r\nX-Sudo-OTP: 123\r\nX-Sudo-Challenge: c1\r\n");
}

TEST(a_new_secret_or_id_is_not_lost)
{
    un_name secret;
    un_session session;

    client = SIM("HTTP/1.1 200 OK\r\n\r\n{\"secret\":\"new\",\"x" SIM_HANG_UP);
    assert_int_equal(sim_wait(un_key_rotate(client, &secret)), UN_OK);
    assert_string_equal(secret.text, "new");
    client = SIM("HTTP/1.1 200 OK\r\n\r\n{\"secret\":\"ne" SIM_HANG_UP);
    assert_int_equal(sim_wait(un_key_rotate(client, &secret)), UN_ERR_OUTCOME_UNKNOWN);
    assert_int_equal(sim_wait(un_key_rotate(SIM(SIM_OK("{}")), &secret)), UN_ERR_OUTCOME_UNKNOWN);

    const un_session_spec spec = { 0 };

    assert_int_equal(sim_wait(un_session_create(SIM(SIM_OK("{}")), &spec, &session)),
                     UN_ERR_OUTCOME_UNKNOWN);
    un_session_create(SIM(SIM_OK("{\"id\":\"s1\"}")), &spec, &session);
    while (sim.request_count == 0) {
        un_step(client);
    }
    assert_int_equal(sim_wait(un_cancel(client)), UN_OK);
    assert_string_equal(session.id, "s1");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(plain_actions_reach_their_routes),
        cmocka_unit_test(requests_with_values_have_their_members),
        cmocka_unit_test(values_that_would_mislead_the_server_are_refused),
        cmocka_unit_test(a_service_reads_the_same_in_either_dialect_and_any_pieces),
        cmocka_unit_test(a_key_is_valid_only_if_nothing_says_otherwise),
        cmocka_unit_test(a_challenge_is_answered_once_and_never_shapes_a_header),
        cmocka_unit_test(a_new_secret_or_id_is_not_lost),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
