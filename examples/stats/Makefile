CFLAGS = -g -O0 -Wall -Wextra
SOURCES = $(wildcard src/*.c)

build/stats: $(SOURCES) $(wildcard src/*.h)
	mkdir -p build
	$(CC) $(CFLAGS) -o $@ $(SOURCES)

.PHONY: clean
clean:
	rm -rf build
