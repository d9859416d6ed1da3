/* gobo_renderer_report. */
#include "lab.h"

#define ODD_NAME "a \"b\" \\N &lt; }\n\xc3\xa9"

static gobo_status record(gobo_task *task)
{
    gobo_resource t = gobo_add_texture(task, .name = ODD_NAME, .mips = 2),
                  dead = gobo_add_texture(task, .name = "dead");
    gobo_resource side = gobo_add_texture(task, .name = "side");
    LAB_DRAW(task, .name = ODD_NAME, .out = {t}, .value = 1);
    LAB_COMPUTE(task, .name = "pointless", .out = {dead});
    LAB_COMPUTE(task, .name = "feeder", .out = {side});
    LAB_DRAW(task, .name = "gated", .a = {side}, .out = {t}, .gate = 1);
    LAB_DRAW(task, .name = "understudy", .out = {t}, .flags = GOBO_PASS_WHEN_DISABLED);
    LAB_FINISH(task, .name = "last", .a = {t, .all_mips = true});
    gobo_pass_through(task, t, gobo_output(task, LAB_OUTPUT));
    return GOBO_OK;
}

static void start(void)
{
    lab_start_one(record);
    lab.closed[1] = true;
    CHECK_FRAME(1);
}

static const char *text_at(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static void json_tells_what_was_decided(void)
{
    start();
    CHECK_CONTAINS(text_at(lab_reported("passes", "pointless"), "why"), "nothing could need it");
    CHECK_CONTAINS(text_at(lab_reported("passes", "feeder"), "why"), "nothing that runs needs it");
    CHECK_CONTAINS(text_at(lab_reported("passes", "gated"), "why"), "condition");
    CHECK_CONTAINS(text_at(lab_reported("passes", "understudy"), "why"), "task is enabled");
    CU_ASSERT(json_is_false(json_object_get(lab_reported("passes", ODD_NAME), "culled")));

    const json_t *last = lab_reported("passes", "last");
    CU_ASSERT(lab_number(json_array_get(json_object_get(last, "clears"), 0), "mip") == 1);
    bool found = false;
    const json_t *barriers = json_object_get(last, "barriers");
    for (size_t i = 0; i < json_array_size(barriers); i++) {
        json_t *expected = json_pack("{s[s] s[s] ss}", "stages", "color", "access", "color_write",
                                     "layout", "target");
        found |= json_equal(json_object_get(json_array_get(barriers, i), "from"), expected);
        json_decref(expected);
    }
    CU_ASSERT(found);

    const json_t *side = lab_reported("resources", "side");
    CU_ASSERT(lab_number(side, "last_pass") == lab_number(side, "first_pass") + 1);
    CU_ASSERT(lab_number(side, "bytes") >= LAB_SIZE * LAB_SIZE * 8 &&
              !lab_share_memory("side", ODD_NAME));

    RIG_OK(gobo_graph_set_enabled(lab.renderer, "it", false, RIG_ERROR));
    lab_frame();
    CHECK_CONTAINS(text_at(lab_reported("passes", "last"), "why"), "task is disabled");
}

static void text_has_a_chart_of_lifetimes(void)
{
    start();
    char *text = gobo_renderer_report(lab.renderer, GOBO_REPORT_TEXT, RIG_ERROR);
    RIG_OK(text);
    CHECK_CONTAINS(text, "culled: its condition is false");
    CHECK_CONTAINS(text, "color (color_write) -> compute (sampled_read); layout target -> read");
    CHECK_CONTAINS(text, "|W---r--");
    CHECK_CONTAINS(text, "|  --  ");
    CHECK_CONTAINS(text, "} \xc3\xa9: 16x16 rgba16f, 2 mips; passes 0-6");
    gobo_free(text);
}

static void names_stay_text_in_dot(void)
{
    start();
    char *text = gobo_renderer_report(lab.renderer, GOBO_REPORT_DOT, RIG_ERROR);
    RIG_OK(text);
    CHECK_CONTAINS(text, "a \\\"b\\\" \\\\N &amp;lt; } \xc3\xa9\\n");
    CHECK_CONTAINS(text, "p0 -> r");
    gobo_free(text);
}

static void there_is_no_report_before_a_frame(void)
{
    lab_start_one(record);
    RIG_OK(gobo_renderer_build(lab.renderer, RIG_ERROR));
    CU_ASSERT_PTR_NULL(gobo_renderer_report(lab.renderer, GOBO_REPORT_TEXT, RIG_ERROR));
    CHECK_CONTAINS(rig_error()->message, "frame");
    lab_frame();
    CU_ASSERT_PTR_NULL(gobo_renderer_report(lab.renderer, GOBO_REPORT_DOT + 1, RIG_ERROR));
}

TEST_MAIN(TEST(json_tells_what_was_decided), TEST(text_has_a_chart_of_lifetimes),
          TEST(names_stay_text_in_dot), TEST(there_is_no_report_before_a_frame))
