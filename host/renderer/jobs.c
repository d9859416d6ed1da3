/* Builds on their own thread, switching to them, and destroying the ones that they replace.
 *
 * Instances are made and destroyed by one thread at a time: a build first waits for the sweeper,
 * and nothing is swept while a build is on its way. */
#include "renderer/internal.h"

#include <stdlib.h>
#include <string.h>

typedef struct gobo_job {
    gobo_recipe recipe;
    gobo_thread *thread, *sweeper;
    uint64_t edits; /* of the draft that it was made from */
    atomic_bool finished;
    gobo_build *build;
    gobo_error error;
} gobo_job;

static void sweep(void *first)
{
    for (gobo_build *build = first, *next; build; build = next) {
        next = build->next_retired;
        gobo_engine_destroy_build(build);
    }
}

static void join_sweeper(gobo_renderer *renderer)
{
    gobo_thread_join(renderer->sweeper);
    renderer->sweeper = NULL;
}

static bool is_in_flight(const gobo_engine *engine, const gobo_build *build)
{
    for (uint32_t i = 0; i < GOBO_FRAMES_IN_FLIGHT; i++)
        if (engine->flights[i].frame && engine->flights[i].build == build)
            return true;
    return false;
}

void gobo_jobs_sweep(gobo_renderer *renderer, bool now)
{
    gobo_build *idle = NULL;
    for (gobo_build **link = &renderer->retired; *link && !renderer->job;) {
        gobo_build *build = *link;
        if (is_in_flight(&renderer->engine, build)) {
            link = &build->next_retired;
        } else {
            *link = build->next_retired;
            build->next_retired = idle;
            idle = build;
        }
    }
    if (idle || now)
        join_sweeper(renderer);
    if (idle && (now || !(renderer->sweeper = gobo_thread_start(sweep, idle))))
        sweep(idle);
}

static void work(void *user)
{
    gobo_job *job = user;
    gobo_thread_join(job->sweeper);
    job->build = gobo_assemble(&job->recipe, &job->error);
    job->finished = true;
}

static bool has_read(const gobo_node *node, const gobo_proposal *proposal)
{
    for (uint32_t i = 0; node->instance && i < node->instance->files.count; i++)
        for (uint32_t j = 0; j < proposal->changed_file_count; j++)
            if (strcmp(node->instance->files.items[i], proposal->changed_files[j]) == 0)
                return true;
    for (const gobo_node *child = node->first_child; child; child = child->next_sibling)
        if (has_read(child, proposal))
            return true;
    return false;
}

static bool prepare(gobo_renderer *renderer, const gobo_proposal *proposal, gobo_recipe *recipe,
                    gobo_error *error)
{
    gobo_document *document = proposal->document ? proposal->document : renderer->document;
    if ((proposal->document && !gobo_draft_inherit(renderer, document, error)) ||
        !gobo_world_sync(renderer->engine.world, document->fallback_sun, &recipe->shape, error))
        return false;
    gobo_draft_number(renderer, document);
    if (!(recipe->document = gobo_document_copy(document)))
        return gobo_error_memory(error);
    for (uint32_t i = 0; i < document->entries.count && proposal->changed_file_count; i++) {
        const gobo_node *node = gobo_renderer_node(renderer, &document->entries.items[i]);
        recipe->document->entries.items[i].revision += node && has_read(node, proposal);
    }
    if (renderer->setup.max_resolution == 0)
        renderer->setup.max_resolution = renderer->resolution;
    gobo_setup_copy(&recipe->setup, &renderer->setup);
    recipe->engine = &renderer->engine;
    recipe->catalog =
        proposal->catalog ? proposal->catalog : gobo_modules_catalog(renderer->modules);
    recipe->previous = renderer->live;
    recipe->lenient = proposal->lenient;
    return true;
}

static void drop_job(gobo_renderer *renderer)
{
    gobo_job *job = renderer->job;
    if (!job)
        return;
    job->recipe.cancel = true;
    gobo_thread_join(job->thread);
    gobo_engine_destroy_build(job->build);
    gobo_document_destroy(job->recipe.document);
    gobo_setup_clear(&job->recipe.setup);
    free(job);
    renderer->job = NULL;
}

static bool start_job(gobo_renderer *renderer, const gobo_proposal *proposal, gobo_error *error)
{
    gobo_job *job = renderer->job = calloc(1, sizeof *job);
    if (!job)
        return gobo_error_memory(error);
    job->edits = renderer->edits;
    job->sweeper = renderer->sweeper;
    if (prepare(renderer, proposal, &job->recipe, error) &&
        !(job->thread = gobo_thread_start(work, job)))
        gobo_error_format(error, "cannot start a build: out of memory or threads");
    if (!job->thread) {
        drop_job(renderer);
        return false;
    }
    renderer->sweeper = NULL;
    return true;
}

/* Waits for the job, and switches to its build. `document`, if any, then becomes the draft. */
static bool finish_job(gobo_renderer *renderer, gobo_document **document, gobo_error *error)
{
    gobo_job *job = renderer->job;
    gobo_thread_join(job->thread);
    gobo_build *build = job->build;
    job->thread = NULL;
    job->build = NULL;
    if (!build)
        gobo_error_format(error, "%s", job->error.message);
    drop_job(renderer);
    if (!build)
        return false;

    if (document && *document) {
        gobo_document_destroy(renderer->document);
        renderer->document = *document;
        *document = NULL;
    }
    gobo_draft_accept(renderer, build);
    gobo_build_begin_running(build, &renderer->engine.failed, &renderer->engine.error);
    if (renderer->live) {
        renderer->live->next_retired = renderer->retired;
        renderer->retired = renderer->live;
    }
    renderer->live = build;
    memcpy(&renderer->tried_shape, build->world_shape, sizeof renderer->tried_shape);
    return true;
}

static bool is_same_shape(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(gobo_world_shape)) == 0;
}

bool gobo_jobs_build(gobo_renderer *renderer, bool retry, gobo_error *error)
{
    if (!gobo_world_sync(renderer->engine.world, renderer->document->fallback_sun, &renderer->shape,
                         error))
        return false;
    if (!renderer->dirty && (is_same_shape(&renderer->shape, renderer->live->world_shape) ||
                             (!retry && is_same_shape(&renderer->shape, &renderer->tried_shape))))
        return true;
    drop_job(renderer);
    gobo_jobs_sweep(renderer, true);
    if (start_job(renderer, &(gobo_proposal){0}, error) && finish_job(renderer, NULL, error))
        return gobo_renderer_check(renderer, error);
    /* A scene that the running graph fails to build for is reported once, and drawn as it can. */
    if (!renderer->dirty)
        memcpy(&renderer->tried_shape, &renderer->shape, sizeof renderer->shape);
    gobo_draft_revert(renderer);
    return false;
}

bool gobo_renderer_build(gobo_renderer *renderer, gobo_error *error)
{
    return gobo_jobs_build(renderer, true, error);
}

bool gobo_renderer_propose(gobo_renderer *renderer, const gobo_proposal *proposal)
{
    if (renderer->proposal.done)
        return false;
    renderer->proposal = *proposal;
    start_job(renderer, proposal, NULL); /* if it cannot start, the next poll finds that out too */
    return true;
}

void gobo_renderer_withdraw(gobo_renderer *renderer)
{
    drop_job(renderer);
    gobo_document_destroy(renderer->proposal.document);
    renderer->proposal = (gobo_proposal){0};
}

static void on_requested_build(void *user, const gobo_error *refusal)
{
    gobo_renderer *renderer = user;
    if (!refusal)
        return;
    renderer->last_refusal = *refusal;
    gobo_logger_say(&renderer->logger, GOBO_LOG_ERROR, "%s", refusal->message);
}

uint32_t gobo_jobs_poll(gobo_renderer *renderer)
{
    gobo_runtime *runtime = &renderer->engine.runtime;
    gobo_jobs_sweep(renderer, false);
    if (runtime->build_requested &&
        gobo_renderer_propose(renderer,
                              &(gobo_proposal){.done = on_requested_build, .user = renderer}))
        runtime->build_requested = false;
    if (!renderer->proposal.done)
        return 0;
    if (renderer->job && renderer->job->finished && renderer->job->edits != renderer->edits)
        drop_job(renderer);
    gobo_error error;
    bool started = renderer->job || start_job(renderer, &renderer->proposal, &error);
    if (started && (!renderer->job->finished || renderer->job->edits != renderer->edits))
        return GOBO_POLL_BUSY;
    bool built = started && finish_job(renderer, &renderer->proposal.document, &error);
    gobo_proposal proposal = renderer->proposal;
    gobo_renderer_withdraw(renderer);
    proposal.done(proposal.user, built ? NULL : &error);
    return built ? GOBO_POLL_CHANGED : proposal.done == on_requested_build ? GOBO_POLL_REFUSED : 0;
}

void gobo_jobs_close(gobo_renderer *renderer)
{
    gobo_renderer_withdraw(renderer);
    join_sweeper(renderer);
    sweep(renderer->retired);
    gobo_engine_destroy_build(renderer->live);
    renderer->retired = renderer->live = NULL;
}
