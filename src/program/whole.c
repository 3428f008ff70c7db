#include "program/effects.h"
#include "program/instance.h"
#include "program/variables.h"

static void summarize_all(WholeProgram *program) {
  program->epoch++;
  vec_each (component, &program->graph->components)
    summarize_component(program, *component);
}

WholeProgram *whole_program_new(const CallGraph *graph, Arena *scratch, ProgramClient client) {
  Arena *arena = graph->link->arena;
  WholeProgram *program = arena_new(arena, WholeProgram);
  *program = (WholeProgram){graph,
                            arena,
                            scratch,
                            client,
                            expr_pool_new(arena),
                            .summaries = arena_array(arena, FunctionSummary, graph->nodes.count),
                            .callees = arena_array(arena, CalleesSummary, graph->callees.count)};
  variables_classify(program);
  summarize_all(program);
  variables_expose_escaped(program);
  program->interruptions = effects_of_interruptions(program);
  if (program->has_volatile_reads && !effects_are_none(&program->interruptions))
    summarize_all(program);
  if (client.analyze)
    propagate_contexts(program);
  arena_reset(scratch);
  return program;
}

Subject *whole_program_load(WholeProgram *program, const CallNode *node, Loader *loader,
                            Arena *arena) {
  Subject *subject;
  if (node->is_reached) {
    program->scratch = arena;
    subject = instance_new(program, node, arena, NULL, false)->subject;
  } else {
    subject = subject_load(loader, arena, node->definition);
    subject_prepare(subject);
  }
  // A copy that the linker drops for an equal one stands for that, whose loops lie elsewhere.
  bool is_dropped_copy =
      node->symbol->resolved != node->symbol && node->symbol->declared.linkage <= LINKAGE_ODR;
  subject->over_calls =
      is_dropped_copy || !program->client.analyze ? NULL : &summary_of(program, node)->over_calls;
  return subject;
}
