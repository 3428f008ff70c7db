// Runs numbered jobs on a pool of threads, with a result that does not depend on their number.
#pragma once

#include "base/arena.h"

typedef struct {
  Failure failure;
  Arena arena;   // for what outlives a job
  Arena scratch; // reset after each job
  void *state;   // for the jobs of this worker to share; NULL at first
} Worker;

typedef struct {
  void *context;
  uint32_t count;
  // On any thread. It fails through the worker's arenas.
  void (*run)(void *context, Worker *worker, uint32_t index);
} Jobs;

// `(ThreadPool){0}` has no workers.
typedef struct {
  struct Member *members;
  uint32_t count;
} ThreadPool;

// The calling thread is one of the `threads`. Fails through `arena` as the first job that failed
// did, by number and not by time. Either way, the workers' arenas live until `thread_pool_free`.
void thread_pool_run(ThreadPool *pool, Arena *arena, const Jobs *jobs, uint32_t threads);
void thread_pool_free(ThreadPool *pool);

// The processor time that the calling thread has used.
double thread_seconds(void);
