// Loads each library that it is given, calls it and unloads it, so all get the same addresses.
// With -DTYPE and -DNAME, this is such a library.
#ifdef TYPE
TYPE setting = 2.5;

int run(void) {
    TYPE NAME = setting;
    return NAME; // @mark:run
}
#else
#include <dlfcn.h>

int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++) {
        void *library = dlopen(argv[i], RTLD_NOW);
        ((int (*)(void))dlsym(library, "run"))();
        dlclose(library);
    }
}
#endif
