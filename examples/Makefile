# Builds each example into build/. One alone: make build/bank
RUSTC = rustc
ZIG = zig
DEBUG = -g -O0

SOURCES = $(wildcard */*.c */*.cpp */*.rs */*.zig)
VPATH = $(dir $(SOURCES))

.PHONY: all stats clean
all: $(addprefix build/,$(basename $(notdir $(SOURCES)))) stats

build/histogram build/thumbnails: DEBUG = -g -O2
build/particles: DEBUG += -fsanitize=address
build/uptime: DEBUG += -fsanitize=undefined
build/visits: DEBUG += -fsanitize=thread
build/pager: DEBUG = -O0

build/%: %.c | build
	$(CC) $(DEBUG) -Wall -Wextra -pthread -o $@ $<

build/%: %.cpp | build
	$(CXX) $(DEBUG) -Wall -Wextra -pthread -o $@ $<

build/%: %.rs | build
	$(RUSTC) --edition 2021 -g -o $@ $<

# Without -fllvm, LLDB finds no local variables.
build/%: %.zig | build
	$(ZIG) build-exe -fllvm -ODebug -femit-bin=$@ $<

build:
	mkdir build

stats:
	$(MAKE) -C stats

clean:
	rm -rf build
	$(MAKE) -C stats clean
