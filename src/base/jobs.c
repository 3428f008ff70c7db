#include "base/jobs.h"

#include <pthread.h>
#include <stdatomic.h>
#include <time.h>

#define NO_JOB UINT32_MAX

enum { STACK_BYTES = 8 << 20 };

typedef struct {
  const Jobs *jobs;
  atomic_uint next;
  atomic_bool has_failed;
} Queue;

typedef struct Member {
  Worker worker;
  Queue *queue;
  pthread_t thread;
  uint32_t failed_job;
} Member;

static bool try_job(Member *member, uint32_t index) {
  const Jobs *jobs = member->queue->jobs;
  if (setjmp(member->worker.failure.resume))
    return false;
  jobs->run(jobs->context, &member->worker, index);
  return true;
}

// Jobs are taken in order, so when one fails, all those before it have been taken and will end.
static void *work(void *context) {
  Member *member = context;
  Queue *queue = member->queue;
  for (uint32_t index; !queue->has_failed && (index = queue->next++) < queue->jobs->count;) {
    if (!try_job(member, index)) {
      member->failed_job = index;
      queue->has_failed = true;
    }
    arena_reset(&member->worker.scratch);
  }
  arena_free(&member->worker.scratch);
  return NULL;
}

// A thread that cannot be started leaves its share to the others.
static void work_together(Member *members, uint32_t count) {
  uint32_t started = 1;
  pthread_attr_t attributes;
  if (count > 1 && !pthread_attr_init(&attributes)) {
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    while (started < count &&
           !pthread_create(&members[started].thread, &attributes, work, &members[started]))
      started++;
    pthread_attr_destroy(&attributes);
  }
  work(&members[0]);
  while (--started)
    pthread_join(members[started].thread, NULL);
}

void thread_pool_run(ThreadPool *pool, Arena *arena, const Jobs *jobs, uint32_t threads) {
  Queue queue = {.jobs = jobs};
  Member *members = arena_array(arena, Member, threads);
  for (Member *member = members; member < members + threads; member++) {
    member->worker.arena.failure = member->worker.scratch.failure = &member->worker.failure;
    member->queue = &queue;
    member->failed_job = NO_JOB;
  }
  *pool = (ThreadPool){members, threads};
  work_together(members, threads);

  const Member *first = members;
  for (const Member *member = members; member < members + threads; member++)
    if (member->failed_job < first->failed_job)
      first = member;
  const Failure *failure = &first->worker.failure;
  if (first->failed_job != NO_JOB)
    fail(arena->failure, failure->kind, failure->position, "%s", failure->message);
}

void thread_pool_free(ThreadPool *pool) {
  for (uint32_t i = 0; i < pool->count; i++)
    arena_free(&pool->members[i].worker.arena);
  *pool = (ThreadPool){0};
}

double thread_seconds(void) {
  struct timespec now = {0};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
