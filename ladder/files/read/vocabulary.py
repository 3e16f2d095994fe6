"""The words that sheets use, each in lower case and without accents, and text in that form."""

import re
import unicodedata
from typing import Literal, TypeVar

Family = Literal["plain", "home", "colour", "ranked"]
"""How headers tell the sides apart: by 1 and 2, home and away, White and Black, or who won."""
RemarkKind = Literal["postponed", "void", "forfeit", "walkover", "retired", "shoot-out", "unknown"]
_Meaning = TypeVar("_Meaning")


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _by_word(meanings: dict[_Meaning, str]) -> dict[str, _Meaning]:
    """Given the words for each meaning, return the meaning of each word."""
    return {word: meaning for meaning, words in meanings.items() for word in words.split()}


_TRANSLATIONS = {
    # Each line runs German, French, Spanish, Italian, Dutch, Portuguese, then other English words.
    "player": "spieler spielerin teilnehmer joueur joueuse jugador jugadora giocatore giocatrice "
    "speler speelster deelnemer jogador jogadora",
    "players": "joueurs jugadores giocatori spelers jogadores",
    "team": "mannschaft verein equipe equipo pareja squadra coppia ploeg equipa dupla",
    "name": "nom nombre nome naam names",
    "partner": "partenaire companero compagno parceiro teammate",
    "opponent": "gegner adversaire rival oponente contrincante avversario tegenstander adversario "
    "opponents opposition their",
    "home": "heim gastgeber domicile dom recevant local casa locali thuis mandante hosts",
    "away": "gast gaste auswarts exterieur ext visiteur visiteurs visitante fuera ospite ospiti "
    "trasferta uit bezoekers fora guests",
    "white": "weiss blanc blancs blancas blanco bianco wit brancas branco",
    "black": "schwarz noir noirs negras negro nero zwart pretas preto",
    "red": "rot rouge rojo rosso rood vermelho",
    "blue": "blau bleu azul blu blauw",
    "winner": "sieger siegerin gewinner vainqueur gagnant gagnante ganador ganadora vincitore "
    "vincitrice vincente winnaar vencedor vencedora",
    "loser": "verlierer verliererin perdant perdante vaincu perdedor perdedora perdente sconfitto "
    "verliezer derrotado",
    "who": "wer qui quien chi wie quem",
    "won": "gewonnen gagne gano ganado vinto ganhou venceu",
    "lost": "verloren perdu perdio perdido perso verloor perdeu",
    "result": "ergebnis endergebnis resultat resultado risultato esito uitslag resultaat results",
    "score": "endstand spielstand marcador tanteo puntuacion punteggio eindstand placar pontuacao",
    "goals": "tore buts goles gol reti doelpunten gols golos",
    "points": "punkte pkt puntos punti punten pontos",
    "sets": "satze manches",
    "set": "satz manche",
    "game": "spiel partie partida partita gara spel partij jogo juego jeu",
    "match": "begegnung rencontre partido incontro wedstrijd",
    "round": "runde spieltag ronde journee ronda jornada turno giornata rodada",
    "table": "tisch brett mesa tavolo tafel",
    "place": "platz platzierung rang classement puesto posicion posto posizione plaats lugar "
    "posicao colocacao",
    "draw": "unentschieden remis nul empate pareggio gelijkspel",
    "date": "datum fecha",
    "timestamp": "zeitstempel horodateur tijdstempel",
    "time": "uhrzeit heure hora ora orario tijd horario",
    "season": "saison temporada stagione seizoen",
    "note": "bemerkung bemerkungen kommentar notiz remarque remarques commentaire observaciones "
    "comentario notas opmerking opmerkingen observacoes",
    "status": "statut estado stato situacao",
    "rating": "elo rtg dwz ttr grade",
    "pens": "elfmeterschiessen penaltis rigori strafschoppen penalties shootout pso",
    "no": "nr",
}
TRANSLATIONS = _by_word(_TRANSLATIONS)
FILLERS = _words(
    "what was were is the of did your my please enter select hat das der des du de la le les del "
    "el los di della il ha van het heeft do da"
)
"""Words of a header or a form's question that carry no meaning."""
_PAIR_POSITIONS = {
    "1": "def defence defense defender keeper goalie goalkeeper back abwehr hinten defensa difesa",
    "2": "att attack attacker off offence offense forward striker front sturm vorne attaque "
    "ataque attacco",
}
PAIR_POSITIONS = _by_word(_PAIR_POSITIONS)
"""The positions in a pair, as in `blue_def` and `blue_att`."""
_ALIASES = {
    "homescore": "fthg hg",
    "awayscore": "ftag ag",
    "winnerscore": "wsets",
    "loserscore": "lsets",
    "winner": "wonby whowon whowonmatch whowongame whowinner whoawon matchwinner winnermatch",
    "loser": "wholost wholostmatch wholostgame wholoser whoalost whoyoubeat",
    "opponent": "whoyouplay whoyouplayagainst whoopponent against versus",
    "name": "whoareyou",
    "won": "youwin",
    "date": "datematch dategame whenyouplay whenmatch whenplayed whenmatchplayed whengameplayed",
    "timestamp": "marcatemporal informazionicronologiche carimbodedatahora",
    "score": "scorefinal",
    "result": "resultfinal finalresult matchresult resultmatch",
    "score1": "gf goalsfor pointsfor",
    "score2": "ga goalsagainst pointsagainst",
}
ALIASES = _by_word(_ALIASES)
"""Whole headers, without their spaces."""

PLAYER_WORDS = _words("player players team side name p competitor pair who")
SCORE_WORDS = _words("score goals points pts games sets frames legs runs wins racks ends")
SIDE_WORDS: dict[Family, tuple[str, ...]] = {
    "plain": (
        "1 a one first red left challenger",
        "2 b two second blue right defender challenged opponent opp",
        "3 c",
        "4 d",
    ),
    "home": ("home host", "away visitor visitors visiting guest"),
    "colour": ("white", "black"),
    "ranked": ("winner winners winning victor", "loser losers losing looser"),
}
COLOURS = _words("red blue green yellow white black orange purple light dark north south east west")

COMMON_HEADERS = {
    "date": "date matchdate gamedate dateplayed playedon playedat datetime timestamp "
    "tourneydate utcdate when day played",
    "time": "time starttime kickoff matchtime gametime utctime",
    "season": "season",
    "league": "league ladder",
    "competition": "competition division",
    "weight": "weight matchweight",
    "note": "note notes comment comments remark remarks",
    "label": "label",
    "status": "status matchstatus gamestatus",
}
LABEL_HEADERS = ("game", "tournament", "event", "surface", "map")
"""Headers whose column gives the labels if it holds words. Of several, the earlier is taken."""
TWO_SIDES_HEADERS = {
    "score": "sets score finalscore ft scoreft fulltime matchscore scores scoreline setscores",
    "result": "result resultft outcome ftr res result1 resulta wl wld wdl winloss won",
    "draw": "draw isdraw drawn tie tied",
    "ending": "ending",
    "neutral": "neutral neutralvenue neutralsite neutralground isneutral",
    "colour": "colour color",
    "tiebreak": "tiebreak matchtiebreak supertiebreak championstiebreak tiebreaker mtb tb decider",
    "pens": "pens penaltypens",
}
ROW_PER_PLAYER_HEADERS = {
    "match": "match matchid gameid matchno gameno matchnumber gamenumber raceid game race id",
    "id": "id",
    "round": "round heat",
    "table": "table board",
    "player": "player playername name competitor participant driver racer rider runner golfer "
    "athlete fahrer pilote piloto pilota",
    "team": "side team",
    "place": "place rank position pos finish placing finishingposition finishposition "
    "finalposition result outcome winner won win",
    "score": "score points pts goals",
}
GAME_HEADERS = {
    f"game{n}": f"game{n} set{n} scoreset{n} scoregame{n} g{n} {n}set {n}{suffix}set set{n}score"
    for n, suffix in enumerate(("st", "nd", "rd", *["th"] * 6), 1)
}
"""These four give each field's header keys. If a sheet has two, the earlier here is taken."""

LAST_PLACE = 1000
_PLACES = {
    1: "first gold winner winners erster premier primero primo eerste primeiro",
    2: "second silver runnerup zweiter deuxieme segundo secondo tweede",
    3: "third bronze dritter troisieme tercero terzo derde terceiro",
    4: "fourth vierter quatrieme cuarto quarto vierde",
    5: "fifth funfter cinquieme quinto vijfde",
    6: "sixth sechster sixieme sexto sesto zesde",
    7: "seventh",
    8: "eighth",
    LAST_PLACE: "loser last letzter dernier ultimo laatste",
}
PLACES = _by_word(_PLACES)
DAY_WORDS = _words(
    "date day time timestamp at when data tag jour dia giorno dag wann quand cuando quando wanneer"
)
UNRELATED_DATES = _words(
    "born birth dob birthday joined since expires expiry updated modified modification deadline due"
)
ENTRY_DATES = _words("entry entered created added submitted recorded")
BYSTANDERS = _words(
    "referee ref umpire arbiter marker scorer scorers judge witness by reporter submitter recorder "
    "email username captain mvp motm dealer host hosted organiser organizer server serve serves "
    "served break toss starter started starts venue city country location ground stadium club "
    "leader holder schiedsrichter arbitre arbitro scheidsrechter"
)
"""Headers of columns that may name a player without changing who played or won."""
TOTALS = _words("total totals sum summe gesamt totale totaal average avg mean wins tot subtotal")
TOTAL_QUALIFIERS = _words("grand overall season running final for against won lost conceded")
GOLF_WORDS = _words("golf golfer par topar strokes gross putts hole holes tee course")
"""Headers which suggest that the lowest score wins."""
NOT_PLAYERS = _words(
    "no number week year month "
    "duration minutes length rounds turns court venue location event won lost played diff rating "
    "rank age attendance w l gd gp pf pa ort lieu "
    "pot kitty prize stake stakes buy buyin rebuys ante blinds rake fee cost paid hands deals "
    "tricks boards tables laps par holes course track slope target limit level count check mins "
    "hours players entrants"
)
"""Headers that are not a player's name, in a sheet where each player has a column."""
FIRST_NAMES = _words("pär")
"""Names that only an accent tells from such a header."""

_CALLED_OFF: dict[RemarkKind, str] = {
    "postponed": "postponed rescheduled scheduled pending upcoming unplayed not_played "
    "not_started ppd verlegt verschoben reporte aplazado pospuesto rinviata rinviato uitgesteld "
    "adiado",
    "void": "abandoned void voided cancelled canceled annulled suspended called_off rained_off "
    "rained_out abgesagt abgebrochen ausgefallen annulliert annule arrete cancelado suspendido "
    "anulado annullata annullato sospesa afgelast gestaakt",
}
CALLED_OFF = _by_word(_CALLED_OFF)
UNDECIDED = _words("tba tbc tbd to_be_arranged to_be_confirmed to_be_decided")
_ENDINGS: dict[RemarkKind, str] = {
    "forfeit": "forfeit forfeited forfeits default defaulted no_show noshow conceded disqualified "
    "ff dq dsq forfait nicht_angetreten incomparecencia rinuncia",
    "walkover": "walkover walk_over wo w_o awarded kampflos a_tavolino reglementair",
    "retired": "retired retirement ret rtd retd aufgabe aufgegeben abandon retirado ritiro "
    "ritirato opgave desistencia",
}
ENDINGS = _by_word(_ENDINGS)
"""In these two, an underscore stands for the space inside a phrase."""
AMBIGUOUS_REMARKS = _words(
    "scheduled pending upcoming suspended default conceded awarded void abandon reporte"
)
"""Words of `CALLED_OFF` and `ENDINGS` that a remark may use in another sense."""
NEAR_MISSES = _words("nearly almost not never no previous previously originally earlier")
REPLAYS = _words("replay replayed rematch rearranged")
"""Before a word such as "forfeit", these two show that it did not happen in this match."""
RATED = _words("rated ranked counts count counted counting ladder official gewertet")
UNRATED = _words("unrated unranked friendly practice casual exclude excluded ignored")
NEGATIONS = _words("not don doesn")
RATED_FILLERS = _words(
    "is was do does should t it this the a as for from in to towards match game result club league "
    "ranking rankings rating ratings elo"
)
"""These four make up the header of a column that says whether a match is rated."""
SHOOT_OUTS = _words(
    "on_penalties pens shootout shoot_out elfmeterschiessen tirs_au_but penaltis rigori"
)
PLAYED_STATUSES = _words(
    "played final finished complete completed done ok confirmed approved verified official valid "
    "closed ended counted result ft full_time aet ot final_ot so pen pens match_finished yes y "
    "true x 1 gespielt beendet joue termine jugado finalizado terminado giocata finita terminata "
    "gespeeld jogado encerrado realizado entered recorded logged submitted reported imported "
    "uploaded posted published processed updated added accepted agreed checked signed rated "
    "paid unpaid"
)
_OUTCOMES = {
    "win": "victory sieg gewonnen victoire gagne victoria ganado vittoria vinto winst vitoria",
    "loss": "defeat niederlage verloren defaite perdu derrota perdido sconfitta perso verlies",
    "draw": "unentschieden remise nul nulle match_nul empate tablas pareggio patta gelijk "
    "gelijkspel",
}
OUTCOMES = _by_word(_OUTCOMES)
RESULT_CODES = _by_word(
    {
        "win": "w win won 1 1.0 1,0 y yes true",
        "loss": "l loss lost lose 0 0.0 0,0 2 n no false",
        "draw": "d draw drawn drew t tie tied x = remis 0.5 0,5 .5 ½ 1/2 0.50",
    }
)
RESULT_LETTERS = {
    "ergebnis": {"s": "win", "n": "loss", "u": "draw"},
    "resultat": {"v": "win", "g": "win", "d": "loss", "p": "loss", "n": "draw"},
    "resultado": {"v": "win", "g": "win", "d": "loss", "p": "loss", "e": "draw"},
    "risultato": {"v": "win", "s": "loss", "n": "draw"},
    "uitslag": {"v": "loss", "g": "draw"},
    "resultaat": {"v": "loss", "g": "draw"},
}
"""What one letter means under these headers: D is a draw in English, and a defeat in French."""
_MONTHS = {
    "jan": "januar janner janvier janv enero ene gennaio gen januari janeiro",
    "feb": "februar fevrier fevr fev febrero febbraio februari fevereiro",
    "mar": "marz mrz mars marzo maart mrt marco",
    "apr": "avril avr abril abr aprile",
    "may": "mai mayo maggio mag mei maio",
    "jun": "juni juin junio giugno giu junho",
    "jul": "juli juillet juil julio luglio lug julho",
    "aug": "aout agosto ago augustus",
    "sep": "septembre septiembre settembre setembro set",
    "oct": "oktober okt octobre octubre ottobre ott outubro out",
    "nov": "novembre noviembre novembro",
    "dec": "dezember dez decembre diciembre dic dicembre dezembro",
}
MONTHS = _by_word(_MONTHS)


def fold_text(text: str) -> str:
    """Return text without case or accents."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def snake_case(text: str) -> str:
    """Return a cell's words as the vocabulary spells them: "Not played!" is "not_played"."""
    return "_".join(re.findall(r"[^\W_]+", fold_text(text)))
