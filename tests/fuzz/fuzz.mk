# How tests/fuzz/run builds a target. Paths count from the root of the project.
CFLAGS = -std=c11 -D_DEFAULT_SOURCE -O1 -g -pthread -Isrc -Iinclude -Itests \
  -fsanitize=address,undefined -fno-sanitize-recover=all
LIBS = -lmpfr -lgmp -lxxhash -ljansson -liberty -lm
OBJECTS = $(patsubst %.c,build-fuzz/%.o,$(shell find src -name '*.c' -not -path 'src/tools/*'))

build-fuzz/%.o: %.c
	mkdir -p $(@D)
	$(CC) $(CFLAGS) -fsanitize=fuzzer-no-link -MMD -MP -c $< -o $@

build-fuzz/library.a: $(OBJECTS)
	rm -f $@
	$(AR) rcsT $@ $^

build-fuzz/%: build-fuzz/tests/fuzz/%.o build-fuzz/library.a
	$(CC) $(CFLAGS) -fsanitize=fuzzer $^ $(LIBS) -o $@

.SECONDARY:
-include $(OBJECTS:.o=.d) $(wildcard build-fuzz/tests/fuzz/*.d)
