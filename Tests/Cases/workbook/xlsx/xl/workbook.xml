<workbook><workbookPr date1904="0"/><sheets><sheet name="Diary" r:id="a"/></sheets></workbook>
