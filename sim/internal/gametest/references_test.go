package gametest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	st "simrepl/sim/internal/simtest"
	"simrepl/sim/testenv"
)

func TestCourseOutputs(t *testing.T) {
	for game, files := range map[string][3]string{"birds": {"birds-2014", "birds", "pigs"}, "ricks": {"ricks", "board", "rick"}} {
		folder := testenv.Shared(t, "course/"+files[0])
		outputs := st.Must(filepath.Glob(filepath.Join(folder, "out*.txt")))
		st.Equal(t, len(outputs) > 0, true)
		for _, output := range outputs {
			number := strings.TrimPrefix(filepath.Base(output), "out")
			w := st.Must(st.Game(game).LoadFiles(filepath.Join(folder, files[1]+number), filepath.Join(folder, files[2]+number)))
			printed := st.Listen(w)
			for i, file := range w.Game().Files {
				printed.WriteString(file.Prompt + files[i+1] + number + "\n" + file.AfterPrompt)
			}
			st.OK(t, w.SetWording(st.Must(w.Game().Wording("course"))), w.Run())
			got := printed.String()
			if game == "birds" { // the samples' slip: the first start has no decimal in y
				first := st.Texts(w)[0]
				got = strings.Replace(got, first, strings.TrimSuffix(first, ".0)")+")", 1)
			}
			st.OK(t, differText(output, got, string(st.Must(os.ReadFile(output)))))
		}
	}
}

func TestGamesInPlainLuaAgree(t *testing.T) {
	t.Parallel()
	peer, lua := testenv.Shared(t, "peers/games.lua"), testenv.Program(t, "lua5.1")
	for game, size := range map[string]int{"birds": 5000, "ricks": 400, "asteroids": 400} {
		workload := testenv.NewWorkload(t, game, size, 1)
		want := st.Must(exec.Command(lua, append([]string{peer}, workload.Args...)...).Output())
		w := st.LoadWorkload(st.Game(game), workload)
		st.OK(t, w.Run(), differText(game, st.Must(w.Transcript()), string(want)))
	}
}
