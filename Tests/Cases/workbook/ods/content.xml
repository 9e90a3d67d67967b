<o:document-content><o:spreadsheet><t:table t:name="Diary">
<t:table-row><t:table-cell/></t:table-row>
<t:table-row><t:table-cell><x:p>Title</x:p></t:table-cell><t:covered-table-cell/><t:table-cell><x:p>Date watched</x:p></t:table-cell>
<t:table-cell><x:p>My<x:s/>rating</x:p></t:table-cell><t:table-cell><x:p>Runtime</x:p></t:table-cell></t:table-row>
<t:table-row><t:table-cell><o:annotation><x:p>Again</x:p></o:annotation><x:p>Pier, <x:span>"North"</x:span></x:p></t:table-cell><t:table-cell/>
<t:table-cell o:value-type="date" o:date-value="2024-03-09"><x:p>9/3/24</x:p></t:table-cell>
<t:table-cell o:value-type="float" o:value="8.3"><x:p>8</x:p></t:table-cell>
<t:table-cell o:value-type="time" o:time-value="PT01H30M00S"/><t:table-cell t:number-columns-repeated="2"/>
<t:table-cell o:value-type="boolean" o:boolean-value="true"/><t:table-cell t:number-columns-repeated="16000"/></t:table-row>
<t:table-row t:number-rows-repeated="5"><t:table-cell/></t:table-row>
<t:table-row><t:table-cell><x:p>Tide</x:p></t:table-cell><t:table-cell/>
<t:table-cell o:value-type="date" o:date-value="2024-01-25T21:36:00"/><t:table-cell o:value-type="percentage" o:value="0.7"/></t:table-row>
<t:table-row t:number-rows-repeated="1048500"><t:table-cell t:number-columns-repeated="16384"/></t:table-row>
</t:table></o:spreadsheet></o:document-content>
