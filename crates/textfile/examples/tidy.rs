//! Prints the cells of a table that a spreadsheet saved with a title and semicolons.

fn main() -> Result<(), textfile::InputError> {
    let saved = "Kitchen;;\r\n;name;kg\r\n0;cup;0,25\r\n;;\r\n1;pan;1,5\r\n";
    let mut sheet = textfile::Sheet::new(saved.as_bytes())?;
    println!("{:?}", sheet.header());
    while let Some(row) = sheet.next_row()? {
        println!(
            "line {}: {} weighs {:?}",
            row.line(),
            row.cell(0),
            row.number(1)?
        );
    }
    Ok(())
}
