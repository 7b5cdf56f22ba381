"""One small model, as each tool saves it."""

LINKS = {("q+", "rabbit count", "foxes"), ("q-", "foxes", "rabbit count")}
STOCKS = LINKS | {("i+", "births", "rabbit count"), ("i-", "deaths", "rabbit count"), ("q?", "foxes", "deaths")}

VENSIM = r"""{UTF-8}
rabbit count= INTEG (
	Births-(deaths),
		100)
	~	~	|
\\\---/// Sketch information - do not modify anything except names
V300  Do not put anything below this section - it will be ignored
*View 1
10,1,rabbit count,5,5,40,20,3,3,0,0,0,0,0,0
10,2,"foxes",9,5,40,20,8,3,0,0,0,0,0,0
1,3,4,1,4,0,0,22,0,0,0,-1--1--1,,1|(1,5)|
11,4,48,1,5,6,8,34,3,0,0,1,0,0,0
10,5,births,1,9,18,8,40,3,0,0,-1,0,0,0
11,6,48,7,5,6,8,34,3,0,0,1,0,0,0
10,7,deaths,7,9,18,8,40,3,0,0,-1,0,0,0
1,8,1,2,1,0,83,0,2,64,0,-1--1--1,,1|(1,1)|
1,9,2,1,1,0,45,0,2,64,0,-1--1--1,,1|(1,1)|
1,10,2,6,1,0,0,0,2,64,0,-1--1--1,,1|(1,1)|
///---\\\
"""

XMILE = r"""<xmile xmlns="http://docs.oasis-open.org/xmile/ns/XMILE/v1.0">
<model><variables><module name="Den"><connect to="Den.prey" from=".rabbit_count"/></module>
  <stock name="rabbit\ncount"><inflow>births</inflow><outflow>deaths</outflow></stock>
  <flow name="births"/><flow name="deaths"/><aux name="hunters"/>
  <module name="Den"><connect to=".hunters" from="Den.foxes"/></module></variables>
  <views><view><alias uid="7"><of>hunters</of></alias>
    <connector polarity="-"><from><alias uid="7"/></from><to>Rabbit_Count</to></connector>
    <connector><from>hunters</from><to>deaths</to></connector></view></views></model>
<model name="Den"><variables><aux name="prey"/><aux name="foxes"/></variables>
  <views><view><connector polarity="+"><from>prey</from><to>foxes</to></connector></view></views></model>
</xmile>"""

LOOPY = '[[[1,0,0,0.5,"rabbit%20count",0],[2,9,9,0.5,"foxes",1]],[[1,2,-90,1,0],[2,1,90,-1,0]],[],2]'

FILES = [
    ("a.csv", "from,to,sign\nrabbit count,foxes,+\nfoxes,rabbit count,-\n", LINKS),
    (
        "a.csv",
        "\ufeffMy map;;\r\n\r\nSource; Target ;WEIGHT\r\nrabbit count;foxes;0,5\r\n;;\r\nfoxes;rabbit count;−1,5",
        LINKS,
    ),
    ("a.csv", "From,To,Label,Type\nrabbit count,foxes,feeds,Same\nfoxes,rabbit count,,opposite", LINKS),
    ("a.csv", "From,To,Label\nrabbit count,foxes,--\nfoxes,rabbit count,+-", LINKS),
    ("a.csv", "rabbit count,foxes,1\nfoxes,rabbit count,-1", LINKS),
    ("a.csv", "A title\n;rabbit count;foxes\nrabbit count;0;0,25\nfoxes;-1;", LINKS),
    ("a.CSV", '"rabbit count","foxes"\n"rabbit count",0,1\n"FOXES",-1,0', LINKS),
    ("a.tsv", "source\tinteraction\ttarget\nrabbit count\t1\tfoxes\nfoxes\t-1\trabbit count", LINKS),
    ("a.sif", "source\tinteraction\ttarget\nrabbit count\t1\tfoxes\nfoxes\t-1\trabbit count", LINKS),
    ("a.loopy", LOOPY, LINKS),
    ("a.mdl", VENSIM, STOCKS),
    ("a.stmx", XMILE, STOCKS),
    ("a.qr", 'q+("rabbit count", foxes) "note" [weight: 2]\ncontext x { q-(foxes, "rabbit count") }', LINKS),
]

# Less of "end" would need a chain through "gate" twice, which the search can rule out only route by route.
HARD = [(f"c{a}", f"c{b}", "+") for a in range(14) for b in range(14) if a != b]
HARD += [("start", "gate", "+"), ("gate", "turn", "+"), ("turn", "gate", "-"), ("gate", "c0", "+"), ("c13", "end", "+")]
HARD += [("start", "end", "+"), ("end", "gate", "-")]
