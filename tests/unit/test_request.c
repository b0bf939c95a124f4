/* What is sent, and what is refused before anything is. */
#include "support/sim_job.h"
#include "support/unit.h"

#define DONE SIM_OK("{\"exit_code\":0}")

/* The vectors were signed before UN_BUILD_TIME, so the client's clock offset takes it there. */
static un_client *signing_at(uint32_t time)
{
    un_client *client = SIM(DONE);

    client->clock_offset_s = time - SIM_TIME;
    return client;
}

TEST(signatures_match_vectors_computed_elsewhere)
{
    static const un_variable variables[] = { { "A", "1" }, { "B", "\u00e9" } };

    signing_at(1700000000);
    sim_new_job();
    assert_int_equal(sim_execute(), UN_OK);
    assert_string_equal(
        sim.requests[0].text,
        "POST /execute HTTP/1.1\r\nHost: api.test\r\nUser-Agent: un/" UN_VERSION "\r\n"
        "Authorization: Bearer unsb-pk-xxxx-xxxx-xxxx-xxxx\r\nX-Timestamp: 1700000000\r\n"
        "X-Signature: 6ccc54405ea822ea969cb80e2bd44405eed8ced90cb4bfe3675ec9d7bd70f9d0\r\n"
        "Content-Type: application/json\r\nContent-Length: 41\r\n\r\n"
        "{\"language\":\"python\",\"code\":\"print(6*7)\"}");

    sim_wait(un_service_logs(signing_at(1700000000), "web", true, (un_sink){ 0 }));
    ASSERT_HAS(sim.requests[0].text, "GET /services/web/logs?all=true ");
    ASSERT_HAS(sim.requests[0].text,
               "951fe121a9624c56abbaf92681962e8005eab705b8b331a377a30731d56b3606");

    sim_wait(un_vault_replace(signing_at(1700000060), "web", variables, 2));
    ASSERT_HAS(sim.requests[0].text, "Content-Type: text/plain\r\n");
    ASSERT_HAS(sim.requests[0].text,
               "6e2388e3532ae925b312fbcae77bc23671b69e2955789ae1e42bc5f0dd48bdef");
}

TEST(the_host_and_base_path_shape_the_head)
{
    un_client *client = SIM(DONE);

    client->config.api = (un_server){ &sim.transport, "::1", 8443, "/v1" };
    client->config.public_key = client->config.secret_key = NULL;
    assert_int_equal(sim_wait(un_health(client)), UN_OK);
    assert_string_equal(sim.requests[0].text,
                        "GET /v1/health HTTP/1.1\r\nHost: [::1]:8443\r\nUser-Agent: un/" UN_VERSION
                        "\r\n\r\n");
}

TEST(every_field_of_a_job_is_sent)
{
    static const un_file files[] = { { "a\"b", UN_LITERAL("\0\xff") }, { "empty", { 0 } } };
    static const un_variable env[] = { { "A", "x\ny" }, { "B", "" } };
    un_job *job = sim_new_job();

    SIM(DONE);
    *job = (un_job){
        "c", UN_LITERAL("\0"), files, 2, env, 2, UN_NETWORK_SEMITRUSTED, UN_OS_FREEBSD, 60, 8, true,
        true
    };
    assert_int_equal(sim_execute(), UN_OK);
    assert_string_equal(sim.requests[0].body,
                        "{\"language\":\"c\",\"code\":\"\\u0000\",\"network_mode\":\"semitrusted\","
                        "\"os\":\"freebsd\",\"ttl\":60,"
                        "\"vcpu\":8,\"return_artifact\":true,\"return_wasm_artifact\":true,\"env\":"
                        "{\"A\":\"x\\ny\",\"B\":\"\"},"
                        "\"input_files\":[{\"filename\":\"a\\\"b\",\"content\":\"AP8=\"},{"
                        "\"filename\":\"empty\",\"content\":\"\"}]}");
}

static struct {
    char text[1500];
    size_t size, later_size, step;
    int passes;
} source;

static ptrdiff_t read_source(void *context, size_t offset, void *buffer, size_t size)
{
    (void)context;
    source.passes += offset == 0;

    size_t end = source.passes > 1 && source.later_size ? source.later_size : source.size;

    size = size < source.step ? size : source.step;
    size = size < end - offset ? size : end - offset;
    memcpy(buffer, source.text + offset, size);
    return source.step ? (ptrdiff_t)size : -1;
}

static un_source callback_source(size_t size, size_t step)
{
    static const char pattern[] = "a\u00e9\n\u6f22\U0001f600\1";

    for (size_t i = 0; i < sizeof source.text; i++) {
        source.text[i] = pattern[i % (sizeof pattern - 1)];
    }
    source.size = size;
    source.step = step;
    source.later_size = 0;
    source.passes = 0;
    return (un_source){ .read = read_source };
}

TEST(a_callback_gives_the_same_request_as_memory_in_any_buffer)
{
    static char work[4096];
    char expected[sizeof sim.requests[0].text];
    un_file file = { "f", { source.text, 600, NULL, NULL } };

    callback_source(600, 1);
    SIM(DONE)->config.work = work;
    sim.client.config.work_size = sizeof work;
    *sim_new_job() = (un_job){ "c", file.content, &file, 1 };
    assert_int_equal(sim_execute(), UN_OK);
    memcpy(expected, sim.requests[0].text, sizeof expected);
    for (size_t size = UN_WORK_MIN; size < 1400; size++) {
        SIM(DONE)->config.work = work + sizeof work - size;
        sim.client.config.work_size = size;
        run.job.code = file.content = callback_source(600, 1 + size % 97);
        assert_int_equal(sim_execute(), UN_OK);
        assert_string_equal(sim.requests[0].text, expected);
    }
}

TEST(a_source_that_changes_size_never_completes_a_request)
{
    for (size_t later = 1188; later <= 1212; later += 24) {
        SIM(DONE);
        sim_new_job()->code = callback_source(1200, 64);
        source.later_size = later;
        assert_int_equal(sim_execute(), UN_ERR_LOCAL);
        assert_int_equal(sim.client.error.cause, UN_CAUSE_SOURCE_CHANGED);
        assert_true(sim.request_count == 0 && !sim.open);
    }
}

static void check_refusal(un_cause cause, const char *field)
{
    assert_int_equal(sim_execute(), un_cause_kind(cause));
    assert_int_equal(sim.client.error.cause, cause);
    assert_string_equal(sim.client.error.field ? sim.client.error.field : "", field);
    assert_int_equal(sim.connections, 0);
    assert_false(un_succeeded(&run.result));
    SIM(DONE);
    sim_new_job();
}

TEST(bad_input_opens_no_connection)
{
    static const un_variable nameless = { "", "x" };
    static const un_file contentless = { "f", { NULL, 3, NULL, NULL } };
    un_config *config = &SIM(DONE)->config;

    sim_new_job()->language = NULL;
    check_refusal(UN_CAUSE_FIELD, "language");
    run.job.code = un_text_source(NULL);
    check_refusal(UN_CAUSE_FIELD, "code");
    run.job.code = un_text_source("caf\xe9");
    check_refusal(UN_CAUSE_NOT_UTF8, "code");
    run.job.code = callback_source(10, 0);
    check_refusal(UN_CAUSE_SOURCE, "code");
    run.job.vcpu = 9;
    check_refusal(UN_CAUSE_FIELD, "vcpu");
    run.job.ttl_s = 901;
    check_refusal(UN_CAUSE_FIELD, "ttl");
    run.job.os = (un_os)3;
    check_refusal(UN_CAUSE_FIELD, "os");
    run.job.env = &nameless, run.job.env_count = 1;
    check_refusal(UN_CAUSE_FIELD, "env");
    run.job.files = &contentless, run.job.file_count = 1;
    check_refusal(UN_CAUSE_FIELD, "input_files");
    config->public_key = "key\r\nX: y";
    check_refusal(UN_CAUSE_KEYS, "");
    config->public_key = SIM_SECRET;
    check_refusal(UN_CAUSE_KEYS_SWAPPED, "");
    config->api.host = "";
    check_refusal(UN_CAUSE_HOST, "");
    config->work_size = UN_WORK_MIN - 1;
    check_refusal(UN_CAUSE_CONFIG, "");
    sim.unix_time = 0;
    check_refusal(UN_CAUSE_NO_TIME, "");
    sim.unix_time = UN_BUILD_TIME - 1;
    check_refusal(UN_CAUSE_TIME_BEFORE_BUILD, "");
}

TEST(an_id_cannot_change_the_request_line)
{
    char long_id[UN_ID_SIZE + 1] = "";
    const char *const ids[] = { NULL,   "",    "a/b",   "..",   "a?b",    "a#b",
                                "a%2f", "a b", "a\r\n", "a\\b", "\u00e9", long_id };

    memset(long_id, 'a', UN_ID_SIZE);
    for (size_t i = 0; i < UN_COUNT(ids); i++) {
        CHECK(un_job_cancel(SIM(DONE), ids[i]) == UN_ERR_ARGUMENT, "id %zu", i);
        assert_int_equal(sim.client.error.cause, UN_CAUSE_ID);
    }
    assert_int_equal(sim_wait(un_job_cancel(SIM(DONE), long_id + 1)), UN_OK);
}

TEST(a_second_call_does_not_disturb_the_first)
{
    un_client *client = SIM(DONE);
    un_err started = un_execute(client, sim_new_job(), &run.result);

    assert_int_equal(un_step(client), UN_PENDING);
    assert_int_equal(un_health(client), UN_ERR_ARGUMENT);
    assert_int_equal(un_execute(client, &run.job, &run.result), UN_ERR_ARGUMENT);
    assert_int_equal(client->error.cause, UN_CAUSE_BUSY);
    assert_int_equal(sim_wait(started), UN_OK);
    assert_int_equal(un_step(client), UN_OK);
    assert_int_equal(sim.request_count, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(signatures_match_vectors_computed_elsewhere),
        cmocka_unit_test(the_host_and_base_path_shape_the_head),
        cmocka_unit_test(every_field_of_a_job_is_sent),
        cmocka_unit_test(a_callback_gives_the_same_request_as_memory_in_any_buffer),
        cmocka_unit_test(a_source_that_changes_size_never_completes_a_request),
        cmocka_unit_test(bad_input_opens_no_connection),
        cmocka_unit_test(an_id_cannot_change_the_request_line),
        cmocka_unit_test(a_second_call_does_not_disturb_the_first),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
