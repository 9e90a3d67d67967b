<worksheet><sheetData>
<row r="2"><c t="s"><v>0</v></c><c r="C2" t="s"><v>1</v></c><c t="s"><v>2</v></c><c t="s"><v>3</v></c></row>
<row><c t="s"><v>4</v></c><c r="C3" s="1"><v>45360</v></c><c><f>1+7.3</f><v>8.3000000000000007</v></c><c s="3"><v>6.25E-2</v></c><c r="H3" t="b"><v>1</v></c></row>
<row r="9"><c t="inlineStr"><is><t>Tide</t></is></c><c/><c s="2"><v>45316.9</v></c><c s="4"><v>0.7</v></c></row>
</sheetData></worksheet>
