// Command codelldb-launch stands in for CodeLLDB's program of that name, which
// the pinned adapter lacks. VS Code runs it in the debug terminal; it tells the
// adapter which terminal that is, and keeps the shell away until the session ends.
package main

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"strings"
)

func main() {
	address := flag.String("connect", "", "the address on which the adapter waits")
	clearScreen := flag.Bool("clear-screen", false, "clear the terminal first")
	flag.Parse()
	if *clearScreen {
		fmt.Print("\x1b[H\x1b[2J")
	}
	if err := lendTerminal(context.Background(), *address); err != nil {
		fmt.Fprintln(os.Stderr, "codelldb-launch:", err)
		os.Exit(1)
	}
}

func lendTerminal(ctx context.Context, address string) error {
	tty := exec.CommandContext(ctx, "tty")
	tty.Stdin = os.Stdin
	device, err := tty.Output()
	if err != nil {
		return fmt.Errorf("no terminal on standard input (%w): let VS Code run this program", err)
	}
	cwd, err := os.Getwd()
	if err != nil {
		return err
	}
	adapter, err := net.ResolveTCPAddr("tcp", address)
	if err != nil {
		return fmt.Errorf("reading --connect: %w", err)
	}
	conn, err := net.DialTCP("tcp", nil, adapter)
	if err != nil {
		return fmt.Errorf("reaching the adapter: %w", err)
	}
	defer conn.Close()
	greeting := map[string]any{"cmd": []string{}, "cwd": cwd, "env": struct{}{}, "terminalId": strings.TrimSpace(string(device))}
	if err := json.NewEncoder(conn).Encode(greeting); err != nil {
		return err
	}
	// The adapter reads to the end, and answers only when the session is over.
	if err := conn.CloseWrite(); err != nil {
		return err
	}
	_, err = io.Copy(io.Discard, conn)
	return err
}
