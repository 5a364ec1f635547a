// Says how many pages some rows fill. It is built without debug information, as a vendor would ship it.
#include <stdio.h>
#include <stdlib.h>

int page_count(int rows, int rows_per_page) { return (rows + rows_per_page - 1) / rows_per_page; }

int main(int argc, char **argv) {
    if (argc != 3) {
        fprintf(stderr, "usage: pager ROWS ROWS_PER_PAGE\n");
        return 2;
    }
    printf("%d pages\n", page_count(atoi(argv[1]), atoi(argv[2])));
    return 0;
}
