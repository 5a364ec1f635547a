// Package moves checks where the debugger stops against the lines that generated programs log as they run.
//
// generate.go writes a program from a seed. Each of its threads runs the same lines every time, so a run with no
// debugger gives each thread's path (log.go), and a debugged run's log says how far along it the thread is. A game
// makes random calls (game.go, moves.go, breakpoints.go) and reads the replies (replies.go). path.go says where a step
// may end, rules.go which passes are hits, and judge.go holds each reply to both.
package moves
