// The results of a map, as meanings and as forms.
#include "affine/map.h"

void affine_map_add(ExprPool *pool, AffineMap *map, Form form) {
  vec_push(pool->arena, &map->results, form->meaning);
  vec_push(pool->arena, &map->forms, form);
}

Form affine_map_form(ExprPool *pool, const AffineMap *map, uint32_t result) {
  Expr meaning = map->results.at[result];
  if (result < map->forms.count && map->forms.at[result]->meaning == meaning)
    return map->forms.at[result];
  Form form = form_of(pool, meaning, map->dimensions);
  if (!form)
    fail(pool->arena->failure, FAILURE_LIMIT, NO_POSITION,
         "an expression cannot be written in an affine map");
  return form;
}

bool affine_map_equal(const AffineMap *a, const AffineMap *b) {
  if (a->dimensions != b->dimensions || a->symbols != b->symbols ||
      a->results.count != b->results.count)
    return false;
  for (uint32_t i = 0; i < a->results.count; i++)
    if (a->results.at[i] != b->results.at[i])
      return false;
  return true;
}
