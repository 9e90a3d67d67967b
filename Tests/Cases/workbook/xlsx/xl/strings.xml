<sst>
<si><t>Title</t></si><si><t>Date watched</t></si><si><t>My rating</t></si><si><t>Runtime</t></si>
<si><r><t>Pier, </t></r><r><t>"North"</t></r><rPh><t>ピア</t></rPh></si>
</sst>
