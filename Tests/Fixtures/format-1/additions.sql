-- Titles and names that try each rule by which the second migration splits them into words.
INSERT INTO movie (id, title, original_title, feed) VALUES
    (101, 'Łódź & Spider-Man II', '千と千尋の神隠し', 0), (102, 'The Æon’s Œuvre: Part V', '', 0),
    (103, 'I, Robot', 'Rocky X', 0), (104, 'A', '기생충 2', 0), (105, 'An Þing: Đ ı ħ ø ß ½', 'WALL·E', 0),
    (106, '...', 'Ocean''s `11', 0), (107, 'The Unknown', 'Episode I xx XXI', 0);
INSERT INTO score VALUES
    (101, 7.5, 512, NULL), (102, NULL, 20000000, NULL), (103, NULL, NULL, 5000), (104, 1, 1024, 1),
    (105, NULL, 0, 1e9), (106, NULL, 600, NULL), (107, NULL, 511, 9000);
INSERT INTO credit_list VALUES
    (101, '[["Jean-Luc O''Neil","director"],[244,"actress"],["Zoë \"Z\" Smith-Jones III","actor","X"]]'),
    (102, '[["宮崎 駿","director"]]');
INSERT INTO person SELECT 7, id, 'Carrie-Anne Moss', 0, NULL, NULL FROM feed WHERE has_people;
