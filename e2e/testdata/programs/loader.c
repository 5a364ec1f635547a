#include <dlfcn.h>

int main(int argc, char **argv) {
    void *plugin = dlopen(argv[argc - 1], RTLD_NOW);
    int (*greet)(int) = (int (*)(int))dlsym(plugin, "greet");
    return greet(41);
}
