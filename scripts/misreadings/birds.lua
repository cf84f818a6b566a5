-- The documented name of a catalogue that lies in its game's folder.
return require "games.birds.misreadings"
