// Keeps a team's scores. After a player changes her name, hers is wrong.
#include <stdio.h>
#include <stdlib.h>

struct player {
    char name[12];
    int score;
};

static void set_name(struct player *player, const char *name) {
    char *out = player->name;
    while (*name != '\0') *out++ = *name++;
    *out = '\0';
}

static void play_round(struct player *team, int size, int round) {
    for (int i = 0; i < size; i++) team[i].score += 10 * round + i;
}

static void print_scores(const struct player *team, int size) {
    for (int i = 0; i < size; i++) printf("%-12.12s %d\n", team[i].name, team[i].score);
}

int main(void) {
    const char *names[] = {"Ada", "Grace", "Edsger"};
    struct player *team = calloc(3, sizeof *team);
    for (int i = 0; i < 3; i++) set_name(&team[i], names[i]);
    play_round(team, 3, 1);
    play_round(team, 3, 2);
    set_name(&team[1], "Grace Hopper");
    print_scores(team, 3);
    free(team);
    return 0;
}
