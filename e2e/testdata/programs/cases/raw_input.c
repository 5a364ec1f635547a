#include <stdio.h>
#include <termios.h>
#include <unistd.h>

int main(void) {
    struct termios modes;
    tcgetattr(0, &modes);
    modes.c_lflag &= ~(ICANON | ECHO);
    tcsetattr(0, TCSANOW, &modes);
    printf("keys"); // @mark:raw
    for (char key; read(0, &key, 1) == 1 && key != 'q';) printf(" %d", key);
    puts(" end");
}

//% -w
//> start_debugging {"fileFullPath": "@program"}
//> send_input {"text": "a"}
//> continue_execution {"until": "@raw"}
//> send_input {"text": "b"}
//> send_input {"text": "c", "close": true}
//+ raw mode
//> send_input {"text": "\u0004q"}
//> continue_execution
//+ keys 97 98 4 end
