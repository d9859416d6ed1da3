/* Swapping a library whose extension another uses. The subject adds the provider's number, which it
 * takes once in `create`, to its version. */
#include "host.h"

#include <gobo/plugins.h>

#include <string.h>

#define PROVIDER "plugins/provider.so"

static void write_provider(int version, const char *trait)
{
    blob_write(PROVIDER, blob_subject("provider", version, trait));
}

static host *start(void)
{
    host_prepare();
    write_provider(1, "sound");
    subject_write(SUBJECT, 1, "uses_number");
    host *self = host_start("subject");
    CHECK_NEAR(self->version, 101, 0);
    return self;
}

static void a_provider_and_its_users_change_in_one_step(void)
{
    host *self = start();
    write_provider(2, "sound");
    EXPECT_TAKEN(self, 201);
    subject_write(SUBJECT, 2, "uses_number");
    EXPECT_TAKEN(self, 202);
    CU_ASSERT_EQUAL(host_stats(self).swaps_accepted, 2);
    CHECK_NEAR(self->count, self->frames, 0);
    CU_ASSERT_PTR_NULL(strstr(self->log, "no trial frames"));

    /* Neither a new id nor its user works alone. */
    write_provider(3, "next_id");
    EXPECT_REFUSED_AS(self, MISSING, "subject.so needs the extension 'test.number/1'");
    CHECK_CONTAINS(self->log, "provider.so offers 'test.number/2'");
    subject_write(SUBJECT, 3, "uses_next_number");
    EXPECT_TAKEN(self, 303);
    host_stop(self);
}

static void a_provider_is_tried_with_its_users_first(void)
{
    host *self = start();
    write_provider(9, "crash_call");
    EXPECT_REFUSED_AS(self, PLUGIN_REFUSED, "task 'task', during `create`");
    write_provider(9, "exit_call");
    EXPECT_REFUSED(self, "during `create`, by code in ");
    CHECK_CONTAINS(strstr(self->log, "by code in"), "provider.so");
    write_provider(9, "crash_close");
    EXPECT_REFUSED(self, "provider.so), task 'task', during `close`");
    write_provider(9, "fails_open");
    EXPECT_REFUSED_AS(self, PLUGIN_FAILED, "it will not open");
    write_provider(2, "sound");
    EXPECT_TAKEN(self, 201);
    host_stop(self);
}

static void a_cycle_of_requirements_is_refused(void)
{
    host *self = start();
    subject_write(SUBJECT, 2, "uses_and_offers");
    EXPECT_TAKEN(self, 102);
    write_provider(2, "needs_subject");
    EXPECT_REFUSED_AS(self, CYCLE, "need each other's extensions");
    host_stop(self);
}

static void a_provider_that_did_not_load_is_named(void)
{
    host_prepare();
    write_provider(1, "newer_abi");
    blob_write("plugins/user.so", blob_subject("subject", 0, "uses_number"));
    subject_write(SUBJECT, 1, "other_id");
    host *self = host_start("other");
    host_write_graph("subject", WIRED);
    EXPECT_REFUSED_AS(self, MISSING, "user.so needs the extension 'test.number/1'");
    CHECK_CONTAINS(self->log, "provider.so was refused: it needs a newer host");
    write_provider(2, "sound");
    while (self->version != 200)
        REQUIRE(host_wait(self) == GOBO_POLL_CHANGED);
    host_stop(self);
}

static void offers_and_requirements_are_listed(void)
{
    host *self = start();
    const gobo_plugins *plugins = gobo_renderer_plugins(self->renderer);
    gobo_library_info provider = {.size = sizeof provider}, user = provider;
    REQUIRE(gobo_plugins_library(plugins, 0, &provider) && gobo_plugins_library(plugins, 1, &user));
    CU_ASSERT_FALSE(gobo_plugins_library(plugins, 2, &user));
    CU_ASSERT_STRING_EQUAL(provider.name, "provider");
    CU_ASSERT_STRING_EQUAL(provider.version, "1.1");
    CU_ASSERT_STRING_EQUAL(provider.offers[0], "test.number/1");
    CU_ASSERT_STRING_EQUAL(user.required_extensions[0], "test.number/1");
    CU_ASSERT(!provider.offers[1] && !provider.required_extensions[0] && !user.offers[0]);
    host_stop(self);
}

TEST_MAIN(TEST(a_provider_and_its_users_change_in_one_step),
          TEST(a_provider_is_tried_with_its_users_first), TEST(a_cycle_of_requirements_is_refused),
          TEST(a_provider_that_did_not_load_is_named), TEST(offers_and_requirements_are_listed))
