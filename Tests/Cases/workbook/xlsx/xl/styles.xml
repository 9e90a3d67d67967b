<styleSheet>
<numFmts><numFmt numFmtId="164" formatCode="[$-407]d/m/yy;@"/></numFmts>
<cellStyleXfs><xf numFmtId="14"/></cellStyleXfs>
<cellXfs><xf numFmtId="0"/><xf numFmtId="164"/><xf numFmtId="22"/><xf numFmtId="20"/><xf numFmtId="9"/></cellXfs>
</styleSheet>
