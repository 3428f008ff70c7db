#include "base/jobs.h"
#include "support/support.h"

enum { JOB_COUNT = 500 };

typedef struct {
  uint32_t *results[JOB_COUNT];
  uint32_t first_failing;
} Work;

static void square(void *context, Worker *worker, uint32_t index) {
  Work *work = context;
  // The first job to fail is slow about it, so that later ones fail sooner.
  arena_zeroed(&worker->scratch, index == work->first_failing ? 1 << 24 : 64);
  if (index >= work->first_failing)
    fail(&worker->failure, FAILURE_INPUT, index, "job %u", index);
  work->results[index] = arena_new(&worker->arena, uint32_t);
  *work->results[index] = index * index;
}

Test(jobs, each_runs_and_its_result_outlives_the_threads) {
  TEST_ARENA(arena);
  Work work = {.first_failing = JOB_COUNT};
  ThreadPool pool = {0};
  thread_pool_run(&pool, arena, &(Jobs){&work, JOB_COUNT, square}, 4);
  for (uint32_t i = 0; i < JOB_COUNT; i++)
    cr_assert(work.results[i] && *work.results[i] == i * i);
  thread_pool_free(&pool);
}

static void expect_first_failure(Arena *arena, ThreadPool *pool, uint32_t threads) {
  Work work = {.first_failing = 300};
  expect_failure(arena, thread_pool_run(pool, arena, &(Jobs){&work, JOB_COUNT, square}, threads));
  cr_expect_str_eq(arena->failure->message, "job 300");
  cr_expect_eq(arena->failure->position, 300);
}

Test(jobs, the_failure_is_that_of_the_first_job_whatever_the_threads) {
  for (uint32_t threads = 1; threads <= 8; threads++) {
    ThreadPool pool = {0};
    expect_first_failure(test_arena_unarmed(), &pool, threads);
    thread_pool_free(&pool);
  }
}
